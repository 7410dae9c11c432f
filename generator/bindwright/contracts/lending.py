"""What does a result point into? It has to keep that alive, and nothing else, or a status would hold a file open."""

from collections.abc import Iterator

from bindwright.contracts.facts import Fact
from bindwright.contracts.keeping import how_much
from bindwright.contracts.library import is_indirect, is_output, is_view, may_be_filled_with_pointers, target_of
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import UNKNOWN, Does, Place
from bindwright.contracts.unseen_keeping import may_point_at
from bindwright.model import Kind


def infer(subject: Subject) -> Iterator[Fact]:
    result = subject.function.result
    outputs = [at for at, type in enumerate(subject.types) if is_output(type) or may_be_filled_with_pointers(type)]
    if not outputs and result.kind is not Kind.RECORD and not is_indirect(result):
        return
    places, pointees = _handed_back(subject, outputs), subject.library.points_to(target_of(result))
    holds_an_argument = any(place.of is not None and not place.path for place in places)  # as a coroutine's result does
    if not (is_indirect(result) or outputs or pointees or holds_an_argument):
        return
    if result.kind is Kind.RECORD and not outputs and _frees_all_its_pointers(subject):
        yield Fact("result", "lends", False, "fields")
        return
    is_owned = subject.found.value("result", "owned") or subject.found.says("result", "deleter")
    is_borrowed = is_indirect(result) and not is_owned
    is_known = subject.proof is not None and UNKNOWN not in places
    if subject.owner and any(place.of == "self" for place in places):
        yield subject.by_body("self", "lends", True)
    elif subject.owner and is_known and not is_borrowed and not outputs:
        yield subject.by_body("self", "lends", False)
    for at in range(len(subject.types)):
        if reached := [place for place in places if place.of == at]:
            yield subject.by_body(at, "lends", how_much(subject, at, reached))
        elif not is_known and at not in outputs:
            holdable = pointees | {"*"} if outputs else pointees
            if guess := _guess_for_borrowed(subject, at) if is_borrowed else _guess(subject, at, holdable):
                yield Fact(at, "lends", guess, "unknown")


def _handed_back(subject: Subject, outputs: list[int]) -> set[Place]:
    """Return all that the result and the outputs may point to."""
    summary = subject.summary
    if summary is None:
        return set()
    stores = (effect for effect in summary.effects if outputs and effect.does is Does.STORE)
    in_outputs = (store.place for store in stores if store.other and store.other.of in outputs)
    return {*summary.result.places, *summary.result_holds, *in_outputs}


def _frees_all_its_pointers(subject: Subject) -> bool:
    library, result = subject.library, subject.function.result
    freed = {place.field for place in library.freed_by_destructor(result)}
    return bool(freed) and all(field in freed for field in library.fields(result) if library.points_to(field.type))


def _is_object(subject: Subject, at: int) -> bool:
    given = subject.class_of(at)
    if given is None or is_view(given):
        return False
    return given.template not in ("std::basic_string", "std::function")


def _carries_pointers(subject: Subject, at: int) -> bool:
    return _is_object(subject, at) and bool(subject.library.points_to(target_of(subject.types[at])))


def _guess_for_borrowed(subject: Subject, at: int) -> bool | str:
    """Guess whether a pointer or a reference that unseen code returns is into an argument."""
    type = subject.types[at]
    if subject.owner:  # it is most likely into `self`, unless it could be the argument itself
        return _is_object(subject, at) and is_indirect(type) and type.target.name == subject.function.result.target.name
    if type.kind is Kind.POINTER and not subject.class_of(at):
        return not (type.target.kind is Kind.CHAR and type.target.const)  # a buffer, unless it is text
    if is_indirect(type):
        return _is_object(subject, at)
    return "pointees" if _carries_pointers(subject, at) else False


def _guess(subject: Subject, at: int, holdable: frozenset[str]) -> bool | str:
    """Guess whether an object that unseen code makes, and which can point to those types, points at an argument."""
    type = subject.types[at]
    if _carries_pointers(subject, at):
        is_copied = not is_indirect(type) or (type.target.const and type.target.name == subject.function.result.name)
        return "pointees" if is_copied else True
    if not holdable or not (is_indirect(type) or is_view(type)):
        return False
    return (_is_object(subject, at) and not subject.owner) or may_point_at(subject.library, holdable, type)
