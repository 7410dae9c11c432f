"""How much of a buffer does a call use? A short buffer would be overrun, and a wrong guess refuses a right call."""

from collections.abc import Iterator

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Does, Effect
from bindwright.contracts.summaries.numbers import Polynomial
from bindwright.model import Kind, Type

_EXTENT_KEYS = ("count", "length", "end")


def of_parameters(subject: Subject) -> Iterator[Fact]:
    settled = set()
    for at, target in subject.pointers:
        if _is_stated(subject, at):
            settled.add(at)
        elif conventions.is_command_line(subject.function.parameters, at):
            settled.add(at)  # whatever the body shows, as it may also read the null that follows
            yield Fact(at, "count", at - 1, "convention")
        elif subject.summary:
            facts = list(_from_body(subject, at, target))
            yield from facts
            if any(fact.key in _EXTENT_KEYS for fact in facts) or _contradicts_a_count(subject, at, target):
                settled.add(at)
    settled |= {end for at, _ in subject.pointers if (end := subject.found.value(at, "end"))}
    if len(subject.types) > 1 and any(at not in settled for at, _ in subject.pointers):
        yield from _by_convention(subject, settled)


def of_result(subject: Subject) -> Iterator[Fact]:
    function = subject.function
    is_raw = function.result.kind is Kind.POINTER and function.result.target.is_number
    if not (subject.owner and is_raw and function.name == "data" and not function.parameters):
        return
    if size := conventions.length_method(subject.library.methods(subject.owner), function):
        yield Fact("result", "length", f"self.{size}()", "convention")


def _is_stated(subject: Subject, at: int) -> bool:
    """Say whether the declaration or a rule gives a pointer's extent, or makes it something that has none."""
    found = subject.found
    is_no_buffer = found.says(at, "value", "by", "direction", by=("rule",)) and found.value(at, "direction") != "in"
    return is_no_buffer or found.says(at, *_EXTENT_KEYS) or bool(subject.function.parameters[at].extent)


def _size(subject: Subject, target: Type) -> int:
    return subject.library.evidence.shape(target).size or 1


def _is_within_one(subject: Subject, effect: Effect, target: Type) -> bool:
    """An object is often used as its base or as a derived class, whose sizes differ from its own."""
    if effect.extent is None or effect.extent.parameters:
        return False
    reached, size = effect.extent.constant_term, _size(subject, target)
    if reached <= size or target.kind is not Kind.RECORD or target.is_standard:
        return reached <= size
    layout = subject.library.evidence.layout(target)
    return reached % size != 0 or not (layout and layout.is_plain_data)


def is_single(subject: Subject, at: int, target: Type) -> bool:
    """Say whether the body touches `*p` and nothing after it."""
    reaches = subject.effects_at(at, Does.REACH, Does.SCAN, Does.RANGE) if subject.proof else []
    return bool(reaches) and all(_is_within_one(subject, effect, target) for effect in reaches)


def _from_body(subject: Subject, at: int, target: Type) -> Iterator[Fact]:
    ranges = subject.effects_at(at, Does.RANGE)
    if ranges and ranges[0].other:
        yield subject.by_body(at, "end", ranges[0].other.number, ranges[0])
    beyond = [effect for effect in subject.effects_at(at, Does.REACH) if not _is_within_one(subject, effect, target)]
    is_text = target.kind is Kind.CHAR and target.const
    if beyond and target.kind is not Kind.VOID and not is_text:
        yield subject.by_body(at, "array", True, beyond[0])
    if measured := [(effect.extent, effect) for effect in subject.certain(beyond) if effect.extent]:
        # The largest of several extents is not always known, and any one of them is a sound check.
        in_bytes, effect = max(measured, key=lambda pair: pair[0].magnitude)
        yield from _measured(subject, at, effect, in_bytes, _size(subject, target))


def _measured(subject: Subject, at: int, effect: Effect, in_bytes: Polynomial, size: int) -> Iterator[Fact]:
    in_elements = in_bytes.divided(size)
    if in_elements is None:
        yield subject.by_body(at, "unit", "bytes", effect)
    extent, names = in_elements or in_bytes, subject.names
    guards = sorted(f"{rounds.spelled(names)} > 0" for rounds in effect.loops if _needs_guard(extent, rounds))
    if guards:
        yield subject.by_body(at, "length", f"{' && '.join(guards)} ? {extent.spelled(names)} : 0", effect)
    elif extent.parameter is not None:
        yield subject.by_body(at, "count", extent.parameter, effect)
    else:
        yield subject.by_body(
            at, "length", extent.spelled(names) if extent.parameters else extent.constant_term, effect
        )


def _needs_guard(extent: Polynomial, rounds: Polynomial) -> bool:
    """A loop that never runs needs nothing, though `n + 1` is then still one."""
    return any(coefficient > 0 and not rounds.parameters <= set(factors) for factors, coefficient in extent.terms)


def _contradicts_a_count(subject: Subject, at: int, target: Type) -> bool:
    """Say whether the body shows that the number beside a pointer, whatever its name, is not its count."""
    if not subject.is_followed(at) or subject.effects_at(at, Does.STORE):
        return False
    extents = [effect.extent for effect in subject.effects_at(at, Does.REACH)]
    if any(extent and _is_scaled(extent, _size(subject, target)) for extent in extents):
        return True
    is_only_text = bool(subject.effects_at(at, Does.SCAN)) and not extents
    return not subject.is_returned(at) and (is_only_text or is_single(subject, at, target))


def _is_scaled(in_bytes: Polynomial, size: int) -> bool:
    """As `3 * n` and `width * height` are."""
    extent = in_bytes.divided(size) or in_bytes
    return len(extent.terms) == 1 and bool(extent.parameters) and extent.parameter is None


def _by_convention(subject: Subject, settled: set[int]) -> Iterator[Fact]:
    parameters = subject.function.parameters
    for begin, end in conventions.find_ends(parameters).items():
        if begin not in settled:
            settled |= {begin, end}
            yield Fact(begin, "end", end, "convention")
    for at, count in conventions.find_counts(parameters, settled).items():
        target, following = parameters[at].type.target, parameters[count + 1 : count + 2]
        if target.kind is Kind.VOID and following and conventions.is_size_times_count(parameters[count], following[0]):
            yield Fact(at, "length", " * ".join(subject.names[count : count + 2]), "convention")
            continue
        yield Fact(at, "count", count, "convention")
        if conventions.counts_bytes(parameters[count]) and _size(subject, target) > 1:
            yield Fact(at, "unit", "bytes", "convention")
