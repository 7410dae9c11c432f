"""Who frees an object? Freeing twice is worse than leaking, so nothing is freed on a name alone."""

from collections.abc import Iterator

from msgspec.structs import replace

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Library, Subject
from bindwright.contracts.summaries.effects import DELETERS, Does, Effect, Place, Root, Step
from bindwright.evidence import Of
from bindwright.model import Function, Kind, Type

_FATES = ("consumed", "destroyed", "adopted_by", "keep", "value")
_FREED_BY = {"free": "free", "delete[]": "::operator delete[]"}


def infer(subject: Subject) -> Iterator[Fact]:
    function, proof = subject.function, subject.proof
    if function.result.kind is Kind.POINTER:
        yield from _made(subject, "result", function.result.target, list(proof.result.places) if proof else [])
    for at, parameter in enumerate(function.parameters):
        type = parameter.type
        if type.kind in (Kind.POINTER, Kind.REFERENCE) and type.target.kind is Kind.POINTER and not type.target.const:
            effects = proof.effects if proof and subject.is_followed(at) else ()
            stored = [e.place for e in effects if e.does is Does.STORE and e.other == Place(Root.PARAMETER, at)]
            yield from _made(subject, at, type.target.target, stored)
        elif type.kind is Kind.POINTER and type.target.kind in (Kind.RECORD, Kind.VOID):
            yield from _given(subject, at, type.target)


def _paired_destroyer(library: Library, target: Type) -> Function | None:
    functions = library.taking.get(target.name, []) if target.kind is Kind.RECORD else []
    destroyers = list(filter(conventions.suggests_destroying, functions))
    return (
        destroyers[0]
        if len(destroyers) == 1 and not any(map(conventions.suggests_adding_reference, functions))
        else None
    )


def _made(subject: Subject, of: Of, target: Type, places: list[Place]) -> Iterator[Fact]:
    found, library = subject.found, subject.library
    if found.says(of, "owned", "deleter", "by", by=("rule",)):
        return
    paired, layout = _paired_destroyer(library, target), library.evidence.layout(target)
    is_text = target.name == "char"
    stated = found.facts.pop((of, "deleter"), None)
    named = stated and (library.named.get(stated.value) or _FREED_BY.get(stated.value))
    claimed = found.facts.pop((of, "owned"), None)
    is_array = found.says(of, "count", "length", "array") and of != "result"
    if is_array or (not is_text and target.kind is not Kind.RECORD):
        return
    is_fresh = len(places) == 1 and places[0].root is Root.FRESH
    if stated and named:
        yield replace(stated, key="owned", value=True)
        yield replace(stated, value=named if isinstance(named, str) else named.qualified)
    elif is_fresh and (is_text or DELETERS[places[0].number] != "delete[]") and (paired or layout or is_text):
        yield subject.by_body(of, "owned", True)
        if deleter := paired.qualified if paired else _FREED_BY.get(DELETERS[places[0].number]):
            yield subject.by_body(of, "deleter", deleter)
    elif claimed and (paired or (layout and (not layout.is_plain_data or "free" not in claimed.quote))):
        yield claimed
        yield from [replace(claimed, key="deleter", value=paired.qualified)] if paired else ()
    elif not is_text and not (places and all(p.root in (Root.SELF, Root.PARAMETER, Root.GLOBAL) for p in places)):
        if paired or (layout and not layout.is_plain_data and not target.const):
            yield Fact(of, "deletable", paired.qualified if paired else True, "convention")
        if paired or conventions.suggests_factory(subject.function):
            yield Fact(of, "owned", False, "unknown")


def _given(subject: Subject, at: int, target: Type) -> Iterator[Fact]:
    found, summary, proof, function = subject.found, subject.summary, subject.proof, subject.function
    if found.says(at, *_FATES, by=("rule",)):
        return
    if (stated := found.facts.get((at, "consumed"))) and subject.owner:
        del found.facts[at, "consumed"]
        yield replace(stated, key="adopted_by", value="self")
        return
    deletes = summary.at(at, Does.DELETE) if summary else []
    adoptions = summary.at(at, Does.ADOPT) if summary and not summary.at(at, Does.DISOWN) else []
    stores = summary.at(at, Does.STORE) if summary else []
    owning = [store for store in stores if adoptions or _is_freed_later(subject, store)]
    is_returned = summary is not None and any(p.of == at for p in summary.result.places | summary.result_holds)
    if owning and owning[0].other:
        yield subject.by_body(
            at, "adopted_by", "module" if owning[0].other.of is None else owning[0].other.of, owning[0]
        )
    elif adoptions and (is_returned or not subject.is_followed(at)):
        yield subject.by_body(at, "consumed", True, adoptions[0])
    elif certain := [effect for effect in deletes + adoptions if proof and effect in proof.certain]:
        yield subject.by_body(at, "destroyed", True, certain[0])
    elif deletes or adoptions:
        yield subject.by_body(at, "may_take", True, (deletes + adoptions)[0])
    elif not subject.is_followed(at) and not target.const and target.kind is Kind.RECORD and not target.is_standard:
        if subject.library.evidence.layout(target) is None and _paired_destroyer(subject.library, target) is function:
            yield Fact(at, "destroyed", True, "convention")
        else:
            yield Fact(at, "may_take", True, "unknown")


def _is_freed_later(subject: Subject, store: Effect) -> bool:
    holder = subject.class_of(store.other.of) if store.other else None
    if not holder or not store.other:
        return False
    return any(freed.path == (*store.other.path, Step.POINTEE) for freed in subject.library.freed_by_destructor(holder))


def would_free_twice(library: Library, type: Type) -> bool:
    """Say whether a class's implicit copy would share a pointer that its destructor frees."""
    layout = None if type.is_standard else library.evidence.layout(type)
    if not layout or not layout.has_implicit_copy:
        return False
    frees_own = any(place.field in layout.fields for place in library.freed_by_destructor(type))
    return frees_own or any(
        would_free_twice(library, part) for part in (*layout.bases, *(f.type for f in layout.fields))
    )
