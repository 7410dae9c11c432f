"""Which arguments does C++ store, and where? Keeping too few dangles, and keeping too many leaks."""

from collections.abc import Iterator

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries import standard_table as table
from bindwright.contracts.summaries.effects import Does, Effect, Place, Root
from bindwright.evidence import Of
from bindwright.model import Kind, Type


def is_view(type: Type) -> bool:
    """Say whether Python's argument is the very thing that it points to, as a string is for a `string_view`."""
    return table.is_view(type.referent) and "iterator" not in type.referent.template


def is_output(subject: Subject, of: Of | None) -> bool:
    """Say whether an argument is a pointer or a view that the call hands back."""
    type = subject.function.parameters[of].type if isinstance(of, int) else None
    if not type or type.kind not in (Kind.POINTER, Kind.REFERENCE) or type.target.const:
        return False
    return type.target.kind is Kind.POINTER or is_view(type.target)


def how_much(subject: Subject, of: Of, places: list[Place]) -> bool | str:
    """Return True if the argument itself is needed for those places to stay valid, and "pointees" if only those are."""
    type, holder = subject.function.parameters[of].type if isinstance(of, int) else None, subject.class_of(of)
    may_own = holder is not None and subject.library.has_destructor(holder) and not holder.is_standard
    is_needed = any(subject.is_owned_part(place) or (may_own and place.field) for place in places)
    is_sequence = type is not None and is_view(type)
    if is_needed or is_sequence or holder is None:
        return True
    return "pointees" if subject.library.points_to(holder) else False


def infer(subject: Subject) -> Iterator[Fact]:
    function = subject.function
    yield from _stored(subject, "self") if subject.owner else ()
    for at, parameter in enumerate(function.parameters):
        type = parameter.type
        is_indirect = type.kind is Kind.POINTER or type.is_reference or subject.library.points_to(type)
        is_settled = subject.found.says(at, "keep", by=("rule", "attribute"))
        if not is_indirect or is_settled or any(subject.found.value(at, key) for key in ("consumed", "destroyed")):
            continue
        if subject.found.says(at, "adopted_by") or type.referent.template in ("std::function", "std::shared_ptr"):
            continue
        data = subject.found.value(at, "user_data")
        if stored := list(_stored(subject, at)):
            yield from stored
        elif (
            subject.proof and subject.is_followed(at) and not (data is not None and subject.proof.at(data, Does.STORE))
        ):
            yield subject.by_body(at, "keep", False)
        elif not subject.found.says(at, "keep"):
            yield from _unseen(subject, at, type)
    yield from _releases(subject)
    yield from _filled_with_self(subject)


def _stored(subject: Subject, of: Of) -> Iterator[Fact]:
    effects = subject.summary.on(of, Does.STORE) if subject.summary else ()
    stores = [e for e in effects if e.other and e.other.of != of and not is_output(subject, e.other.of)]
    if not stores:
        return
    keepers = dict.fromkeys("module" if e.other is None or e.other.of is None else e.other.of for e in stores)
    amount = how_much(subject, of, [effect.place for effect in stores])
    if not amount:
        return
    yield subject.by_body(of, "keep", amount, stores[0])
    yield subject.by_body(of, "kept_by", list(keepers), stores[0])
    if amount is True and subject.is_followed(of) and all(_stays_in_fields(subject, effect) for effect in stores):
        yield subject.by_body(of, "kept_in_fields", True, stores[0])


def _stays_in_fields(subject: Subject, store: Effect) -> bool:
    """Say whether the field can be searched, and no method passes what it holds anywhere else."""
    library, into = subject.library, store.other
    if not (into and subject.owner and into.root is Root.SELF and into.field and into.is_inside):
        return False
    field = into.field
    held = table.held_by_value(field.type)
    if not all(
        t.kind in (Kind.POINTER, Kind.REFERENCE) or (t.is_standard and _is_plain(t)) or library.is_searchable(t)
        for t in held
    ):
        return False
    summaries = (library.summaries.of(library.evidence.key(method)) for method in library.methods(subject.owner))
    effects = (effect for summary in summaries if summary for effect in summary.on("self", Does.ESCAPE, Does.STORE))
    return not any(
        e.place.field == field and not (e.other and e.other.root is Root.SELF and e.other.field == field)
        for e in effects
    )


def _is_plain(type: Type) -> bool:
    return (type.template or type.name) not in table.OPAQUE | table.SMART_POINTERS


def may_point_at(subject: Subject, pointees: frozenset[str], type: Type) -> bool:
    """Say whether something that holds these pointers could point at an argument, or into it."""
    while type.is_reference or type.kind is Kind.POINTER:
        type = type.target
    inside = {found.name for found in (*type.parts[:2], *subject.library.lineage(type))}
    return "*" in pointees or (type.kind is Kind.VOID and bool(pointees)) or not pointees.isdisjoint(inside)


def _keeper(subject: Subject, at: int) -> Type | None:
    if subject.owner:
        return subject.owner.with_const(subject.function.const)
    first = subject.function.parameters[0].type
    return subject.class_of(0) if at and (first.kind is Kind.POINTER or first.is_reference) else None


def _unseen(subject: Subject, at: int, type: Type) -> Iterator[Fact]:
    library, function, keeper = subject.library, subject.function, _keeper(subject, at)
    if type.kind is Kind.POINTER and type.target.kind is Kind.FUNCTION:
        yield Fact(at, "keep", True, "unknown")
        return
    if not at and conventions.undoes_one_of(function, library.in_scope[function.scope]):
        yield Fact(at, "unkeeps", True, "convention")
        yield Fact(at, "keep", False, "convention")
        return
    is_closed = keeper is not None and not keeper.const and not library.is_open_ended(keeper)
    pointees = library.points_to(keeper) if keeper else frozenset()
    has_place = may_point_at(subject, pointees, type) or (bool(pointees) and bool(library.points_to(type.referent)))
    is_searched = keeper is not None and is_closed and library.is_searchable(keeper)
    guess = _guess(subject, at, type, keeper)
    if is_searched and not (function.role == "constructor" and guess):
        is_object = subject.class_of(at) is not None
        if has_place and guess == "pointees":
            yield Fact(at, "keep", guess, "fields")
        elif has_place or (is_object and pointees):
            yield from (Fact(at, "keep", "if_stored", "fields"), Fact(at, "kept_in_fields", True, "fields"))
        else:
            yield Fact(at, "keep", False, "fields")
    else:
        is_worth_searching = keeper is not None and not keeper.const and has_place and "*" not in pointees
        yield Fact(at, "keep", guess or ("if_stored" if is_worth_searching else False), "unknown")


def _guess(subject: Subject, at: int, type: Type, keeper: Type | None) -> bool | str:
    """Return what is least harmful when nothing shows the answer."""
    library, function = subject.library, subject.function
    given, is_indirect = subject.class_of(at), type.kind is Kind.POINTER or type.is_reference
    is_object = given is not None and is_indirect and not given.is_standard
    carries = given is not None and not is_view(type) and bool(library.points_to(given))
    pointees = library.points_to(keeper) if keeper else frozenset()
    if function.role == "constructor":
        if not pointees or type.referent.is_number:
            return type.referent.name in pointees - {"char"}
        is_copy = given is not None and keeper is not None and given.name in {t.name for t in library.lineage(keeper)}
        if (is_copy and type.is_reference) or (carries and not is_indirect):
            return "pointees"
        return (
            is_object or carries or is_view(type) or type.kind is Kind.POINTER or may_point_at(subject, pointees, type)
        )
    is_mutable = is_indirect and not type.target.const and not conventions.looks_like_output(function.parameters[at])
    is_named_so = conventions.suggests_storing(function.name)
    if keeper is None:
        return (
            is_object and is_mutable and type.kind is Kind.POINTER and function.result.kind is Kind.VOID and is_named_so
        )
    has_place = is_object and may_point_at(subject, pointees - {"*"}, type)
    if keeper.const or not (subject.owner or has_place or (pointees and is_named_so)):
        return False
    if is_mutable and type.kind is Kind.POINTER:
        return is_object or (bool(pointees) and is_named_so)
    if is_mutable and is_object and type.kind is Kind.REFERENCE:
        return library.is_open_ended(keeper) or may_point_at(subject, pointees, type)
    return (
        "pointees"
        if pointees and carries and type.kind is not Kind.REFERENCE and not (is_indirect and type.target.const)
        else False
    )


def _releases(subject: Subject) -> Iterator[Fact]:
    owner, function = subject.owner, subject.function
    if not owner or function.role == "constructor" or not subject.library.points_to(owner):
        return
    writes = subject.summary.on("self", Does.WRITE, Does.SHRINK, Does.SHIFT, Does.CHANGE) if subject.summary else ()
    write = next((e for e in writes if not e.place.field or subject.library.points_to(e.place.field.type)), None)
    if write:
        yield subject.by_body("self", "releases", True, write)
    elif not subject.proof and not function.const:
        yield Fact("self", "releases", True, "fields")


def _filled_with_self(subject: Subject) -> Iterator[Fact]:
    """An object that unseen code fills in may come back pointing at the object that filled it."""
    if not subject.owner or subject.is_followed("self") or subject.function.role == "constructor":
        return
    own = {type.name for type in subject.library.lineage(subject.owner)}
    filled = [
        at
        for at, parameter in enumerate(subject.function.parameters)
        if (given := subject.class_of(at)) and parameter.type.kind in (Kind.POINTER, Kind.REFERENCE) and not given.const
        if own & subject.library.points_to(given) and subject.found.value(at, "keep") is not True
    ]
    if filled:
        yield from (Fact("self", "keep", True, "fields"), Fact("self", "kept_by", filled, "fields"))
