"""Which storage does a result lie in, and which calls may move it? This only selects what is checked after a call."""

from collections.abc import Iterable, Iterator

from bindwright.contracts.facts import Fact
from bindwright.contracts.library import Library, is_text
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import UNKNOWN, Does, Effect, Place, Root
from bindwright.evidence import Field, Of
from bindwright.model import Kind, Type

_MOVING = (Does.MOVE, Does.SHRINK, Does.SHIFT, Does.DELETE, Does.CHANGE)


def of_result(subject: Subject) -> Iterator[Fact]:
    if not subject.owner or subject.found.value("result", "owned"):
        return
    if not subject.library.points_to(subject.function.result):
        return
    places = subject.proof.result.places if subject.proof else {UNKNOWN}
    fields = _names_of_fields(place for place in places if _is_in_storage(subject, place))
    if UNKNOWN in places and subject.library.owns_storage(subject.owner):
        yield Fact("result", "points_into", True, "fields")
    elif fields:
        yield subject.by_body("result", "points_into", fields[0] if len(fields) == 1 else True)


def of_self(subject: Subject) -> Iterator[Fact]:
    if subject.owner and not subject.is_constructor:
        yield from _moves(subject, "self", subject.owner, is_const=subject.function.const)


def of_parameters(subject: Subject) -> Iterator[Fact]:
    for at, type in enumerate(subject.types):
        given = None if type.kind is Kind.RECORD else subject.class_of(at)
        if given and not given.is_standard:
            yield from _moves(subject, at, given, is_const=given.const)


def _is_a_field(place: Place) -> bool:
    return all(isinstance(step, Field) for step in place.path)


def _is_in_storage(subject: Subject, place: Place) -> bool:
    return place.root is Root.SELF and not _is_a_field(place) and subject.is_owned_part(place)


def _names_of_fields(places: Iterable[Place]) -> list[str]:
    return sorted({place.field.qualified for place in places if place.field})


def _moves(subject: Subject, of: Of, holder: Type, *, is_const: bool) -> Iterator[Fact]:
    library = subject.library
    effects, may_move_unseen = subject.effects_on(of, *_MOVING), not subject.proof and not is_const
    if not (effects or may_move_unseen) or not library.owns_storage(holder) or not library.lent_types(holder):
        return
    effects = [effect for effect in effects if _can_matter(library, holder, effect)]
    if may_move_unseen or any(not effect.place.field for effect in effects):
        yield Fact(of, "moves", True, "fields")
    elif effects:
        yield subject.by_body(of, "moves", _names_of_fields(effect.place for effect in effects), effects[0])
    grown = {effect.place for effect in subject.effects_on(of, Does.GROW)}
    shifts = [effect for effect in effects if effect.place.field and _shifts_elements(effect, grown)]
    if shifts:
        yield subject.by_body(of, "shifts", _names_of_fields(effect.place for effect in shifts), shifts[0])


def _shifts_elements(effect: Effect, grown: set[Place]) -> bool:
    is_refilled = effect.does is Does.SHRINK and effect.place in grown
    return _is_a_field(effect.place) and (effect.does is Does.SHIFT or is_refilled)


def _can_matter(library: Library, holder: Type, effect: Effect) -> bool:
    """Say whether a change is to storage that Python could be pointing into."""
    place = effect.place
    field = next((step for step in reversed(place.path) if isinstance(step, Field)), None)
    if field is None or effect.does is Does.DELETE:
        return True
    if is_text(field.type):
        return not library.lent_types(holder).isdisjoint(("*", field.type.target.name))
    changed = [field.type] if place.path[-1] is field else field.type.parts  # or else one of its elements
    return any(map(library.owns_storage, changed))
