"""Which storage does a result lie in, and which calls may move it? This only selects what is checked after a call."""

from collections.abc import Iterator

from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import UNKNOWN, Does, Place, Root
from bindwright.evidence import Field, Of
from bindwright.model import Kind


def infer(subject: Subject) -> Iterator[Fact]:
    function = subject.function
    if subject.owner and function.role != "constructor":
        yield from _points_into(subject)
        yield from _moves(subject, "self", is_const=function.const)
    for at, parameter in enumerate(function.parameters):
        given = subject.class_of(at)
        if given and not given.is_standard and parameter.type.kind is not Kind.RECORD:
            yield from _moves(subject, at, is_const=given.const)


def _is_in_storage(subject: Subject, place: Place) -> bool:
    return (
        place.root is Root.SELF
        and not all(isinstance(step, Field) for step in place.path)
        and subject.is_owned_part(place)
    )


def _points_into(subject: Subject) -> Iterator[Fact]:
    result, library = subject.function.result, subject.library
    if not library.points_to(result) or subject.found.value("result", "owned") or not subject.owner:
        return
    places = subject.proof.result.places if subject.proof else {UNKNOWN}
    fields = {place.field.qualified for place in places if place.field and _is_in_storage(subject, place)}
    if UNKNOWN in places and library.owns_storage(subject.owner):
        yield Fact("result", "points_into", True, "fields")
    elif fields:
        yield subject.by_body("result", "points_into", fields.pop() if len(fields) == 1 else True)


def _moves(subject: Subject, of: Of, *, is_const: bool) -> Iterator[Fact]:
    holder, library, summary = subject.class_of(of), subject.library, subject.summary
    if not holder or not library.owns_storage(holder):
        return
    effects = list(summary.on(of, Does.MOVE, Does.SHRINK, Does.SHIFT, Does.DELETE, Does.CHANGE)) if summary else []
    effects = [
        e for e in effects if e.does is not Does.CHANGE or not e.place.field or library.owns_storage(e.place.field.type)
    ]
    if (not subject.proof and not is_const) or any(not effect.place.field for effect in effects):
        yield Fact(of, "moves", True, "fields")
    elif effects and summary:
        yield subject.by_body(
            of, "moves", sorted({e.place.field.qualified for e in effects if e.place.field}), effects[0]
        )
    grown = {effect.place for effect in summary.on(of, Does.GROW)} if summary else set()
    shifts = [e for e in effects if e.does is Does.SHIFT or (e.does is Does.SHRINK and e.place in grown)]
    if fields := {
        e.place.field.qualified for e in shifts if e.place.field and all(isinstance(s, Field) for s in e.place.path)
    }:
        yield subject.by_body(of, "shifts", sorted(fields), shifts[0])
