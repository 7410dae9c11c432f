"""What part does each pointer play? It may be an output, may refuse null, or may be a callback's user data."""

from collections.abc import Iterator

from msgspec.structs import replace

from bindwright.contracts.extent import is_single
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Does
from bindwright.contracts.summaries.standard_table import SMART_POINTERS
from bindwright.model import Kind


def directions(subject: Subject) -> Iterator[Fact]:
    found, proof = subject.found, subject.proof
    counts = {fact.value for fact in found.facts.values() if fact.key == "count" and fact.value is not False}
    for at, target in subject.pointers():
        is_array = (
            at in counts
            or subject.function.parameters[at].extent
            or any(
                found.value(at, key) is not None and found.value(at, key) is not False
                for key in ("count", "length", "end", "array")
            )
        )
        stated = found.facts.get((at, "direction"))
        is_one_value = subject.is_followed(at) and is_single(subject, at, target)
        is_bytes = target.kind is Kind.VOID or (target.is_number and target.size == 1 and target.kind is not Kind.BOOL)
        is_object = target.kind is Kind.RECORD and not target.is_standard
        if stated and stated.evidence != "rule" and (is_array or is_object or (is_bytes and not is_one_value)):
            found.facts[at, "direction"] = replace(stated, value="in")  # a direction is no extent, so it must be passed
        if is_array or target.const or target.kind in (Kind.RECORD, Kind.VOID, Kind.FUNCTION):
            continue
        if proof and is_one_value and not proof.at(at, Does.STORE) and all(p.of != at for p in proof.result.places):
            for write in proof.at(at, Does.WRITE)[:1] if subject.function.role != "constructor" else ():
                yield subject.by_body(at, "direction", "inout" if proof.at(at, Does.READ) else "out", write)
        elif target.kind is Kind.POINTER and target.target.name == "char":
            yield Fact(at, "direction", "out", "convention")


def nulls(subject: Subject) -> Iterator[Fact]:
    proof = subject.proof
    for at, parameter in enumerate(subject.function.parameters if proof else ()):
        is_smart = parameter.type.referent.template in SMART_POINTERS
        if not proof or not (is_smart or parameter.type.kind is Kind.POINTER):
            continue
        uses = [e for e in proof.on(at, Does.TEST, Does.DEREFERENCE) if len(e.place.path) == is_smart]
        if tests := [effect for effect in uses if effect.does is Does.TEST]:
            yield subject.by_body(at, "nullable", True, tests[0])
        elif certain := [effect for effect in uses if effect in proof.certain]:
            yield subject.by_body(at, "nullable", False, certain[0])


def user_data(subject: Subject) -> Iterator[Fact]:
    data = [
        at
        for at, t in subject.pointers()
        if t.kind is Kind.VOID and not t.const and not subject.found.says(at, "count", "length")
    ]
    callbacks = [(at, target) for at, target in subject.pointers() if target.kind is Kind.FUNCTION]
    if len(data) == len(callbacks) == 1 and [part.name for part in callbacks[0][1].parts[1:]].count("void *") == 1:
        yield Fact(callbacks[0][0], "user_data", data[0], "convention")
