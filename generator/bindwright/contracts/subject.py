"""What may a question consult? The function, its summary, its class's fields, and the rest of the library."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from bindwright.contracts.facts import Fact, Findings
from bindwright.contracts.summaries import standard_table as table
from bindwright.contracts.summaries.effects import Does, Effect, Place, Step, Summary
from bindwright.contracts.summaries.summarising import Summaries
from bindwright.evidence import Evidence, Field, Of
from bindwright.model import Function, Kind, Type


class Library:
    def __init__(self, evidence: Evidence, functions: Sequence[Function], holds_pointers: dict[str, bool]) -> None:
        self.evidence, self.summaries = evidence, Summaries(evidence)
        self._holds_pointers = holds_pointers
        self.in_scope: dict[str, list[Function]] = defaultdict(list)
        self.taking: dict[str, list[Function]] = defaultdict(list)  # free functions, by their only pointer's target
        self.named = {name: function for function in functions for name in (function.name, function.qualified)}
        self._answers: dict[tuple[str, str], bool] = {}
        for function in functions:
            self.in_scope[function.scope].append(function)
            if function.role == "function" and [p.type.kind for p in function.parameters] == [Kind.POINTER]:
                self.taking[function.parameters[0].type.target.name].append(function)

    def lineage(self, type: Type) -> list[Type]:
        layout = None if type.is_standard else self.evidence.layout(type)
        return [type, *(found for base in (layout.bases if layout else ()) for found in self.lineage(base))]

    def fields(self, type: Type) -> list[Field]:
        layouts = (self.evidence.layout(found) for found in self.lineage(type) if not found.is_standard)
        return [field for layout in layouts if layout for field in layout.fields]

    def methods(self, type: Type) -> list[Function]:
        return [method for found in self.lineage(type) for method in self.in_scope.get(found.name, ())]

    def points_to(self, type: Type) -> frozenset[str]:
        if type.name in self._holds_pointers:
            return frozenset({"*"} if self._holds_pointers[type.name] else ())
        return self.evidence.shape(type).points_to

    def is_open_ended(self, type: Type) -> bool:
        """Say whether an object of a class may have fields that we cannot see."""
        layout = self.evidence.layout(type)
        return layout is None or layout.is_polymorphic

    def freed_by_destructor(self, type: Type) -> set[Place]:
        layouts = (self.evidence.layout(found) for found in self.lineage(type) if not found.is_standard)
        summaries = (self.summaries.of(layout.destructor) for layout in layouts if layout and layout.destructor)
        return {effect.place for summary in summaries if summary for effect in summary.on("self", Does.DELETE)}

    def has_destructor(self, type: Type) -> bool:
        return any((layout := self.evidence.layout(found)) and layout.destructor for found in self.lineage(type))

    def owns_storage(self, type: Type) -> bool:
        def ask() -> bool:
            if type.is_standard or type.kind is not Kind.RECORD:
                return any(held.template in table.OWNERS for held in table.held_by_value(type))
            frees_pointers = self.has_destructor(type) and bool(self.points_to(type))
            return frees_pointers or any(self.owns_storage(field.type) for field in self.fields(type))

        return self.remembered("owns", type, ask)

    def is_searchable(self, type: Type) -> bool:
        """Say whether every address that an object stores can be found by going through its fields."""

        def ask() -> bool:
            if type.kind in (Kind.POINTER, Kind.REFERENCE):
                target = type.target
                return target.const or (target.kind is not Kind.VOID and not self.points_to(target))
            if type.kind is not Kind.RECORD or not self.points_to(type) or table.is_view(type):
                return type.kind is not Kind.ARRAY or self.is_searchable(type.target)
            if type.is_standard:
                is_hidden = (type.template or type.name) in table.OPAQUE | table.SMART_POINTERS
                return not is_hidden and all(map(self.is_searchable, type.parts))
            layout = self.evidence.layout(type)
            return bool(layout and not layout.is_union) and all(self.is_searchable(f.type) for f in self.fields(type))

        return self.remembered("searchable", type, ask)

    def remembered(self, question: str, type: Type, ask: Callable[[], bool]) -> bool:
        if (question, type.name) not in self._answers:
            self._answers[question, type.name] = False  # for a type that contains itself
            self._answers[question, type.name] = ask()
        return self._answers[question, type.name]


class Subject(Struct):
    function: Function
    library: Library
    owner: Type | None  # the class of `self`
    summary: Summary | None  # what may happen
    proof: Summary | None  # the same, if no override can do otherwise, so that it also shows what cannot
    found: Findings

    @property
    def names(self) -> list[str]:
        return [parameter.name or f"arg{at}" for at, parameter in enumerate(self.function.parameters)]

    def pointers(self) -> Iterator[tuple[int, Type]]:
        """Yield the position and the target of each pointer parameter."""
        parameters = enumerate(self.function.parameters)
        return ((at, p.type.target) for at, p in parameters if p.type.kind is Kind.POINTER)

    def class_of(self, of: Of | None) -> Type | None:
        if not isinstance(of, int):
            return self.owner if of == "self" else None
        type = self.function.parameters[of].type
        type = type.target if type.kind is Kind.POINTER else type.referent
        return type if type.kind is Kind.RECORD else None

    def is_followed(self, of: Of) -> bool:
        """Say whether we saw all that happens to an argument."""
        return self.proof is not None and not any(self.proof.on(of, Does.ESCAPE, Does.CALL))

    def is_owned_part(self, place: Place) -> bool:
        """Say whether a place goes when the argument that it is reached from does."""
        holder = self.class_of(place.of)
        if place.is_inside or holder is None:
            return place.is_inside
        if place.field and "_ptr<" in place.field.type.name:
            return True
        first = Place(place.root, place.number, place.path[: place.path.index(Step.POINTEE) + 1])
        return any(freed.path == first.path for freed in self.library.freed_by_destructor(holder))

    def by_body(self, of: Of, key: str, value: object, effect: Effect | None = None) -> Fact:
        assert self.summary
        site = self.summary.site_of(effect) if effect else self.summary.result_site
        return Fact(of, key, value, "body", site)
