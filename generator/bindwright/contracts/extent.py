"""How much of a buffer does a call use? A short buffer would be overrun, and a wrong guess refuses a right call."""

from collections.abc import Iterator

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Does, Effect
from bindwright.model import Kind, Type

_EXTENT_KEYS = ("count", "length", "end")


def infer(subject: Subject) -> Iterator[Fact]:
    settled = set()
    for at, target in subject.pointers():
        is_ruled = (
            subject.found.says(at, "value", "by", "direction", by=("rule",))
            and subject.found.value(at, "direction") != "in"
        )
        if is_ruled or subject.found.says(at, *_EXTENT_KEYS) or subject.function.parameters[at].extent:
            settled.add(at)
        elif subject.summary:
            facts = list(_from_body(subject, at, target))
            yield from facts
            if any(fact.key in _EXTENT_KEYS for fact in facts) or _contradicts_a_count(subject, at, target):
                settled |= {at, *(fact.value for fact in facts if fact.key == "end")}
    if any(at not in settled for at, _ in subject.pointers()):
        yield from _by_convention(subject, settled)
    function = subject.function
    is_raw = function.result.kind is Kind.POINTER and function.result.target.is_number
    if subject.owner and is_raw and function.name == "data" and not function.parameters:
        size = conventions.length_method(subject.library.methods(subject.owner), function)
        yield from [Fact("result", "length", f"self.{size}()", "convention")] * bool(size)


def _size(subject: Subject, target: Type) -> int:
    return subject.library.evidence.shape(target).size or 1


def _is_within_one(subject: Subject, effect: Effect, target: Type) -> bool:
    """An object is often used as its base or as a derived class, whose sizes differ from its own."""
    if effect.extent is None or effect.extent.parameters:
        return False
    reached, size = effect.extent.constant_term, _size(subject, target)
    if target.kind is not Kind.RECORD or target.is_standard:
        return reached <= size
    layout = subject.library.evidence.layout(target)
    return reached <= size or reached % size != 0 or not (layout and layout.is_plain_data)


def is_single(subject: Subject, at: int, target: Type) -> bool:
    """Say whether the body touches `*p` and nothing after it."""
    reaches = subject.proof.at(at, Does.REACH, Does.SCAN, Does.RANGE) if subject.proof else []
    return bool(reaches) and all(_is_within_one(subject, effect, target) for effect in reaches)


def _from_body(subject: Subject, at: int, target: Type) -> Iterator[Fact]:
    summary, size = subject.summary, _size(subject, target)
    assert summary
    for effect in summary.at(at, Does.RANGE)[:1]:
        yield subject.by_body(at, "end", effect.other and effect.other.number, effect)
    beyond = [effect for effect in summary.at(at, Does.REACH) if not _is_within_one(subject, effect, target)]
    if beyond and target.kind is not Kind.VOID and not (target.kind is Kind.CHAR and target.const):
        yield subject.by_body(at, "array", True, beyond[0])
    certain = [effect for effect in beyond if effect.extent and subject.proof and effect in subject.proof.certain]
    if not certain:
        return
    # The largest of several extents is not always known, and any one of them is a sound check.
    effect = max(
        certain, key=lambda e: sorted(((len(f), n) for f, n in e.extent.terms), reverse=True) if e.extent else []
    )
    assert effect.extent
    extent = effect.extent.divided(size) or effect.extent
    if effect.extent.divided(size) is None:
        yield subject.by_body(at, "unit", "bytes", effect)
    conditions = [
        f"{rounds.spelled(subject.names)} > 0" for rounds in effect.loops if _needs_guard(effect, rounds.parameters)
    ]
    if extent.parameter is not None and not conditions:
        yield subject.by_body(at, "count", extent.parameter, effect)
    elif conditions:
        yield subject.by_body(
            at, "length", f"{' && '.join(sorted(conditions))} ? {extent.spelled(subject.names)} : 0", effect
        )
    else:
        yield subject.by_body(
            at, "length", extent.spelled(subject.names) if extent.parameters else extent.constant_term, effect
        )


def _needs_guard(effect: Effect, counts: set[int]) -> bool:
    """A loop that never runs needs nothing, though `n + 1` is then still one."""
    return effect.extent is not None and any(n > 0 and not counts <= set(factors) for factors, n in effect.extent.terms)


def _contradicts_a_count(subject: Subject, at: int, target: Type) -> bool:
    proof = subject.proof
    if not proof or not subject.is_followed(at) or proof.at(at, Does.STORE):
        return False
    extents = [effect.extent for effect in proof.at(at, Does.REACH)]
    is_scaled = any(
        e and e.parameters and len(e.terms) == 1 and (e.divided(_size(subject, target)) or e).parameter is None
        for e in extents
    )
    is_returned = any(place.of == at for place in proof.result.places)
    return is_scaled or (
        not is_returned and (is_single(subject, at, target) or (bool(proof.at(at, Does.SCAN)) and not extents))
    )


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
