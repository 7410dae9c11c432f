"""Which arguments does C++ store, and where? Keeping too few dangles, and keeping too many leaks."""

from collections.abc import Iterator

from bindwright.contracts import unseen_keeping
from bindwright.contracts.facts import Fact
from bindwright.contracts.library import Library, is_indirect, is_output, is_view
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries import standard_table as table
from bindwright.contracts.summaries.effects import Does, Effect, Place, Root
from bindwright.evidence import Field, Of
from bindwright.model import Kind, Type

_KEEPING_THEMSELVES = ("std::function", "std::shared_ptr")


def of_self(subject: Subject) -> Iterator[Fact]:
    if subject.owner:
        yield from _stored(subject, "self")
        if subject.types and not subject.is_constructor and not subject.is_followed("self"):
            yield from unseen_keeping.of_self(subject, subject.owner)


def of_parameters(subject: Subject) -> Iterator[Fact]:
    for at, type in enumerate(subject.types):
        if not (is_indirect(type) or subject.library.points_to(type)) or _is_settled(subject, at):
            continue
        if stored := list(_stored(subject, at)):
            yield from stored
        elif subject.is_followed(at) and not _has_stored_user_data(subject, at):
            yield subject.by_body(at, "keep", False)
        elif not subject.found.says(at, "keep"):
            yield from unseen_keeping.of_parameter(subject, at)


def how_much(subject: Subject, of: Of, places: list[Place]) -> bool | str:
    """Return True if the argument itself is needed for those places to stay valid, and "pointees" if only those are."""
    holder = subject.class_of(of)
    if holder is None or (isinstance(of, int) and is_view(subject.types[of])):
        return True
    may_own = subject.library.has_destructor(holder)
    if any(subject.is_owned_part(place) or (may_own and place.field) for place in places):
        return True
    return "pointees" if subject.library.points_to(holder) else False


def _is_settled(subject: Subject, at: int) -> bool:
    found = subject.found
    is_taken = found.says(at, "adopted_by") or found.value(at, "consumed") or found.value(at, "destroyed")
    is_stated = found.says(at, "keep", by=("rule", "attribute"))
    return bool(is_taken or is_stated or subject.types[at].referent.template in _KEEPING_THEMSELVES)


def _has_stored_user_data(subject: Subject, callback: int) -> bool:
    data = subject.found.value(callback, "user_data")
    return data is not None and bool(subject.effects_at(data, Does.STORE))


def _keeper_of(store: Effect) -> Of | str:
    return "module" if store.other is None or store.other.of is None else store.other.of


def _keeps_itself(place: Place) -> bool:
    """Say whether a place is what a `std::function` or a `shared_ptr` holds, which each copy of that keeps."""
    return any(isinstance(step, Field) and step.type.template in _KEEPING_THEMSELVES for step in place.path[:-1])


def _stored(subject: Subject, of: Of) -> Iterator[Fact]:
    def is_kept(store: Effect) -> bool:
        keeper = _keeper_of(store)
        is_handed_back = isinstance(keeper, int) and is_output(subject.types[keeper])
        return keeper != of and not is_handed_back and not _keeps_itself(store.place)

    stores = list(filter(is_kept, subject.effects_on(of, Does.STORE)))
    amount = stores and how_much(subject, of, [store.place for store in stores])
    if not amount:
        return
    yield subject.by_body(of, "keep", amount, stores[0])
    yield subject.by_body(of, "kept_by", list(dict.fromkeys(map(_keeper_of, stores))), stores[0])
    if amount is True and subject.owner and subject.is_followed(of):
        fields = [_searchable_field(subject.library, store.other) for store in stores]
        if all(field and not _is_passed_on(subject.library, subject.owner, field) for field in fields):
            yield subject.by_body(of, "kept_in_fields", True, stores[0])


def _searchable_field(library: Library, place: Place | None) -> Field | None:
    """Return the field of `self` that a place is in, if a search would find an address there."""

    def shows_contents(type: Type) -> bool:
        if type.is_standard:
            return not table.hides_contents(type)
        return is_indirect(type) or library.is_searchable(type)

    field = place.field if place and place.root is Root.SELF and place.is_inside else None
    if field is None or field.type.kind is Kind.INT:
        return None
    return field if all(map(shows_contents, table.held_by_value(field.type))) else None


def _is_passed_on(library: Library, owner: Type, field: Field) -> bool:
    """Say whether some method puts what a field holds where a search of the object would not find it."""
    for method in library.methods(owner):
        summary = library.summaries.of(library.evidence.key(method))
        for effect in summary.on("self", Does.ESCAPE, Does.STORE) if summary else ():
            if effect.place.field == field and not _searchable_field(library, effect.other):
                return True
    return False
