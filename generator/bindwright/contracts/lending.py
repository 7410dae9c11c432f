"""What does a result point into? It has to keep that alive, and nothing else, or a status would hold a file open."""

from collections.abc import Iterator

from bindwright.contracts.facts import Fact
from bindwright.contracts.keeping import how_much, is_output, is_view, may_point_at
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import UNKNOWN, Does, Place
from bindwright.evidence import Of
from bindwright.model import Kind


def infer(subject: Subject) -> Iterator[Fact]:
    function, library, summary = subject.function, subject.library, subject.summary
    result = function.result
    is_borrowed = (result.kind is Kind.POINTER or result.is_reference) and not subject.found.says(
        "result", "owned", "deleter"
    )
    outputs = [at for at in range(len(function.parameters)) if is_output(subject, at)]
    places: set[Place] = set()
    if summary:
        stored = (e.place for e in summary.effects if e.does is Does.STORE and e.other and e.other.of in outputs)
        places = {*summary.result.places, *summary.result_holds, *stored}
    pointees = library.points_to(result.target if result.kind is Kind.POINTER else result.referent)
    if not (is_borrowed or outputs or pointees or result.kind is Kind.POINTER or any(p.of is not None for p in places)):
        return
    if result.kind is Kind.RECORD and not outputs and _frees_all_its_pointers(subject):
        yield Fact("result", "lends", False, "fields")
        return
    is_known = subject.proof is not None and UNKNOWN not in places
    arguments: list[Of] = [*range(len(function.parameters))]
    for of in ["self", *arguments] if subject.owner else arguments:
        if reached := [place for place in places if place.of == of]:
            yield subject.by_body(of, "lends", of == "self" or how_much(subject, of, reached))
        elif of == "self" and is_known and not is_borrowed and not outputs:
            yield subject.by_body(of, "lends", False)
        elif isinstance(of, int) and not is_known and of not in outputs:
            guess = _guess(subject, of, pointees | ({"*"} if outputs else set()), is_borrowed=is_borrowed)
            yield from [Fact(of, "lends", guess, "unknown")] * bool(guess)


def _frees_all_its_pointers(subject: Subject) -> bool:
    library, result = subject.library, subject.function.result
    pointers = {field for field in library.fields(result) if library.points_to(field.type)}
    return bool(pointers) and pointers <= {place.field for place in library.freed_by_destructor(result)}


def _guess(subject: Subject, at: int, pointees: frozenset[str], *, is_borrowed: bool) -> bool | str:
    type, result, given = subject.function.parameters[at].type, subject.function.result, subject.class_of(at)
    is_indirect = type.kind is Kind.POINTER or type.is_reference
    is_object = given is not None and given.template not in ("std::basic_string", "std::function") and not is_view(type)
    carries = given is not None and is_object and bool(subject.library.points_to(given))
    if is_borrowed:
        if subject.owner:
            return given is not None and is_object and is_indirect and given.name == result.target.name
        is_buffer = (
            type.kind is Kind.POINTER and given is None and not (type.target.kind is Kind.CHAR and type.target.const)
        )
        return is_buffer or (is_object and (is_indirect or (carries and "pointees")))
    if carries and given is not None:
        return "pointees" if not is_indirect or (given.const and given.name == result.name) else True
    return (
        (is_indirect or is_view(type))
        and bool(pointees)
        and ((is_object and not subject.owner) or may_point_at(subject, pointees, type))
    )
