"""Who frees an object? Freeing twice is worse than leaking, so nothing is freed on a name alone."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.library import Library
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Allocation, Does, Effect, Place, Root, argument
from bindwright.evidence import Of
from bindwright.model import Function, Kind, Type

_FATES = ("consumed", "destroyed", "adopted_by", "keep", "value")
_FREED_BY = {"free": "free", "delete[]": "::operator delete[]"}


def of_result(subject: Subject) -> Iterator[Fact]:
    result = subject.function.result
    if result.kind is Kind.POINTER:
        yield from _made(subject, "result", result.target, subject.proof.result.places if subject.proof else ())


def of_self(subject: Subject) -> Iterator[Fact]:
    """As in `delete this`."""
    if subject.owner and not subject.found.says("self", *_FATES, by=("rule",)):
        yield from _freed(subject, "self", subject.effects_at("self", Does.DELETE))


def of_parameters(subject: Subject) -> Iterator[Fact]:
    for at, type in enumerate(subject.types):
        if type.kind not in (Kind.POINTER, Kind.REFERENCE):
            continue
        if type.target.kind is Kind.POINTER and not type.target.const:
            yield from _made(subject, at, type.target.target, _put_in_output(subject, at))
        elif type.target.kind in (Kind.RECORD, Kind.VOID) and not (type.is_reference and type.target.const):
            yield from _given(subject, at, type)


def would_free_twice(library: Library, type: Type) -> bool:
    """Say whether a class's implicit copy would share a pointer that its destructor frees."""
    layout = library.own_layout(type)
    if not layout or not layout.has_implicit_copy:
        return False
    destructor = library.summaries.of(layout.destructor) if layout.destructor else None
    freed = destructor.on("self", Does.DELETE) if destructor else []
    parts = (*layout.bases, *(field.type for field in layout.fields))
    frees_own = any(effect.place.field in layout.fields for effect in freed)
    return frees_own or any(would_free_twice(library, part) for part in parts)


def _put_in_output(subject: Subject, at: int) -> list[Place]:
    """Return all that an output may point to afterwards, or nothing if that is not known."""
    if not subject.proof or not subject.is_followed(at) or subject.effects_at(at, Does.READ):
        return []
    stores = (effect for effect in subject.proof.effects if effect.does is Does.STORE)
    return [store.place for store in stores if store.other == argument(at)]


def _paired_destroyer(library: Library, target: Type) -> Function | None:
    destroyers = library.destroyers(target)
    return destroyers[0] if len(destroyers) == 1 else None


def _made(subject: Subject, of: Of, target: Type, places: Collection[Place]) -> Iterator[Fact]:
    """Decide who frees a result or an output, which may point to these places."""
    found = subject.found
    stated_deleter, stated_owned = found.withdraw(of, "deleter"), found.withdraw(of, "owned")
    is_array = of != "result" and found.says(of, "count", "length", "array")
    is_text = target.name == "char"
    if found.says(of, "owned", "deleter", "by") or is_array or not (is_text or target.kind is Kind.RECORD):
        return
    paired = _paired_destroyer(subject.library, target)
    if stated_deleter and (named := _function_meant(subject, stated_deleter.value)):
        yield replace(stated_deleter, key="owned", value=True)
        yield replace(stated_deleter, value=named)
    elif deleter := _deleter_of_fresh(subject.library, target, places, paired):
        yield subject.by_body(of, "owned", True)
        if deleter != "delete":
            yield subject.by_body(of, "deleter", deleter)
    elif stated_owned and paired:
        yield stated_owned
        yield replace(stated_owned, key="deleter", value=paired.qualified)
    elif stated_owned and _is_for_delete(subject.library, target, stated_owned):
        yield stated_owned
    elif not is_text and not _is_someone_elses(places):
        yield from _left_open(subject, of, target, paired)


def _function_meant(subject: Subject, name: str) -> str | None:
    function = subject.library.function_named(name, subject.function.scope)
    is_unary = function and all(other.default for other in function.parameters[1:])
    return function.qualified if function and is_unary else _FREED_BY.get(name)


def _deleter_of_fresh(library: Library, target: Type, places: Collection[Place], paired: Function | None) -> str | None:
    """Return what frees an object, if each of its places is a fresh allocation that the same thing frees."""
    allocations = [place.allocation for place in places if place.allocation]
    deleters = {allocation.deleter for allocation in allocations}
    if len(allocations) < len(places) or len(deleters) != 1:
        return None
    (deleter,) = deleters
    if deleter == "delete[]" and target.kind is Kind.RECORD:
        return None
    if paired:
        return paired.qualified
    is_right = all(_can_be_freed_as(library, target, allocation) for allocation in allocations)
    return _FREED_BY.get(deleter, deleter) if is_right else None


def _can_be_freed_as(library: Library, target: Type, allocation: Allocation) -> bool:
    if target.kind is not Kind.RECORD:
        return True
    layout = library.evidence.layout(target)
    if layout is None or not layout.has_public_destructor:
        return False
    return allocation.deleter == "free" or allocation.type == target.name or layout.has_virtual_destructor


def _is_for_delete(library: Library, target: Type, stated: Fact) -> bool:
    """Plain data that the caller is told to "free" may have come from any allocator."""
    layout = library.evidence.layout(target)
    if layout is None or not layout.has_public_destructor:
        return False
    return not (layout.is_plain_data and "free" in stated.quote)


def _is_someone_elses(places: Collection[Place]) -> bool:
    """One path is enough, as in a getter that makes its member on first use."""
    return any(place.root in (Root.SELF, Root.PARAMETER, Root.GLOBAL) for place in places)


def _left_open(subject: Subject, of: Of, target: Type, paired: Function | None) -> Iterator[Fact]:
    layout = subject.library.evidence.layout(target)
    if paired:
        yield Fact(of, "deletable", paired.qualified, "convention")
    elif layout and layout.has_public_destructor and not layout.is_plain_data and not target.const:
        yield Fact(of, "deletable", True, "convention")
    if paired or conventions.suggests_factory(subject.function):
        yield Fact(of, "owned", False, "unknown")


def _given(subject: Subject, at: int, type: Type) -> Iterator[Fact]:
    """Decide whether C++ takes an argument over."""
    stated = subject.found.withdraw(at, "consumed")
    if subject.found.says(at, *_FATES, by=("rule",)):
        return
    if seen := list(_taken_by_body(subject, at)):
        is_sure = seen[0].key != "may_take"
        if is_sure or not stated:
            yield from seen
            return
    if stated and _may_be_true(subject, at, stated):
        yield replace(stated, key="adopted_by", value="self") if subject.owner else stated
    elif type.kind is Kind.POINTER and not subject.is_followed(at):
        yield from _taken_unseen(subject, at, type.target)


def _may_be_true(subject: Subject, at: int, takes_ownership: Fact) -> bool:
    """A body that only looks at an argument overrules a comment."""
    is_used = subject.effects_at(at, Does.STORE, Does.DELETE, Does.ADOPT) or subject.is_returned(at)
    return takes_ownership.evidence != "comment" or bool(is_used) or not subject.is_followed(at)


def _taken_by_body(subject: Subject, at: int) -> Iterator[Fact]:
    adoptions = [] if subject.effects_at(at, Does.DISOWN) else subject.effects_at(at, Does.ADOPT)
    stores = subject.effects_at(at, Does.STORE)
    owning = next((store for store in stores if adoptions or _is_freed_later(subject, store)), None)
    if owning and owning.other:
        yield subject.by_body(at, "adopted_by", "module" if owning.other.of is None else owning.other.of, owning)
    elif adoptions and subject.is_returned(at) and _returns_a_holder(subject, at):
        yield subject.by_body(at, "adopted_by", "result", adoptions[0])
    elif subject.certain(adoptions) and (subject.is_returned(at) or not subject.is_followed(at)):
        yield subject.by_body(at, "consumed", True, adoptions[0])
    else:
        yield from _freed(subject, at, subject.effects_at(at, Does.DELETE) + adoptions)


def _returns_a_holder(subject: Subject, at: int) -> bool:
    """Say whether the result holds an argument, and is not that very object in a smart pointer."""
    is_held = subject.summary is not None and argument(at) in subject.summary.result_holds
    result = subject.function.result
    return is_held or (result.kind is Kind.RECORD and not result.is_standard)


def _freed(subject: Subject, of: Of, deletes: list[Effect]) -> Iterator[Fact]:
    if certain := subject.certain(deletes):
        yield subject.by_body(of, "destroyed", True, certain[0])
    elif deletes:
        yield subject.by_body(of, "may_take", True, deletes[0])


def _is_freed_later(subject: Subject, store: Effect) -> bool:
    holder = subject.class_of(store.other.of) if store.other else None
    return bool(holder and store.other and subject.library.frees(holder, store.other.path))


def _taken_unseen(subject: Subject, at: int, target: Type) -> Iterator[Fact]:
    if target.const or target.kind is not Kind.RECORD or target.is_standard:
        return
    is_opaque = subject.library.evidence.layout(target) is None
    if is_opaque and _paired_destroyer(subject.library, target) is subject.function:
        yield Fact(at, "destroyed", True, "convention")
    else:
        yield Fact(at, "may_take", True, "unknown")
