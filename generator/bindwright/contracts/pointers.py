"""What part does each pointer play? It may be an output, may refuse null, or may be a callback's user data."""

from collections.abc import Iterator

from msgspec.structs import replace

from bindwright.contracts import conventions
from bindwright.contracts.extent import is_single
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Does
from bindwright.contracts.summaries.standard_table import SMART_POINTERS
from bindwright.model import Kind, Type


def directions(subject: Subject) -> Iterator[Fact]:
    for at, target in subject.pointers:
        is_array = _has_extent(subject, at)
        is_one_value = subject.is_followed(at) and is_single(subject, at, target)
        stated = subject.found.facts.get((at, "direction"))
        if stated and stated.evidence != "rule" and (is_array or _must_be_passed(target, is_one_value=is_one_value)):
            subject.found.facts[at, "direction"] = replace(stated, value="in")
        if subject.function.parameters[at].is_scanned_into:
            yield Fact(at, "direction", "out", "convention")
            continue
        if _is_edited_text(subject, at):
            yield Fact(at, "direction", "inout", "convention")
        if is_array or target.const or target.kind in (Kind.RECORD, Kind.VOID, Kind.FUNCTION):
            continue
        if is_one_value and not subject.effects_at(at, Does.STORE) and not subject.is_returned(at):
            writes = subject.effects_at(at, Does.WRITE)
            if writes and not subject.is_constructor:
                direction = "inout" if subject.effects_at(at, Does.READ) else "out"
                yield subject.by_body(at, "direction", direction, writes[0])
        elif conventions.ends_in_null(subject.function.parameters[at]):
            yield Fact(at, "array", True, "convention")
        elif target.name in ("char *", "const char *") or _is_output_by_name(subject, at):
            yield Fact(at, "direction", "out", "convention")


def _is_edited_text(subject: Subject, at: int) -> bool:
    """Outputs come last, so a `std::string*` before an input may be one too, as in `replace(&text, a, b)`."""
    parameter = subject.function.parameters[at]
    if parameter.type.target.name != "std::string" or parameter.type.target.const or subject.is_constructor:
        return False
    inputs = (one for one in subject.types[at + 1 :] if one.kind is not Kind.POINTER or one.target.const)
    is_alone = len(subject.types) == 1 and not subject.owner  # as in `trim(&text)`
    return (any(inputs) or is_alone) and not conventions.looks_like_output(parameter)


def _is_output_by_name(subject: Subject, at: int) -> bool:
    function = subject.function
    may_store = subject.is_constructor or conventions.suggests_storing(function.name)
    is_seen = subject.is_followed(at) or subject.effects_at(at, Does.REACH, Does.STORE)
    return not may_store and not is_seen and conventions.may_receive_one_number(function.parameters, at)


def _has_extent(subject: Subject, at: int) -> bool:
    """Say whether a pointer is to several values, or is itself the count of some."""
    stated = (fact for fact in subject.found.facts.values() if fact.value is not False)
    return bool(subject.function.parameters[at].extent) or any(
        (fact.of == at and fact.key in ("count", "length", "end", "array")) or (fact.key, fact.value) == ("count", at)
        for fact in stated
    )


def _must_be_passed(target: Type, *, is_one_value: bool) -> bool:
    """A direction says nothing of how many bytes there are, or of how to make an object."""
    is_bytes = target.kind is Kind.VOID or (target.kind in (Kind.CHAR, Kind.INT) and target.size == 1)
    is_object = target.kind is Kind.RECORD and not target.is_standard
    return is_object or (is_bytes and not is_one_value)


def nulls(subject: Subject) -> Iterator[Fact]:
    for at, type in enumerate(subject.types if subject.proof else ()):
        is_smart = type.referent.template in SMART_POINTERS
        if not is_smart and type.kind is not Kind.POINTER:
            continue
        steps_to_object = 1 if is_smart else 0
        uses = [
            use for use in subject.effects_on(at, Does.TEST, Does.DEREFERENCE) if len(use.place.path) == steps_to_object
        ]
        if tests := [use for use in uses if use.does is Does.TEST]:
            yield subject.by_body(at, "nullable", True, tests[0])
        elif certain := subject.certain(uses):
            yield subject.by_body(at, "nullable", False, certain[0])


def user_data(subject: Subject) -> Iterator[Fact]:
    callbacks = [(at, target) for at, target in subject.pointers if target.kind is Kind.FUNCTION]
    if len(callbacks) != 1:
        return
    ((callback, signature),) = callbacks
    untyped = (at for at, target in subject.pointers if target.kind is Kind.VOID and not target.const)
    data = [at for at in untyped if not subject.found.says(at, "count", "length")]
    if len(data) == 1 and [part.name for part in signature.parts[1:]].count("void *") == 1 and not signature.variadic:
        yield Fact(callback, "user_data", data[0], "convention")
