"""What can an object of a class hold? Its fields, its bases and its destructor tell, whichever function asks."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from bindwright.contracts.summaries import standard_table as table
from bindwright.contracts.summaries.effects import Does, Place, Root, Step
from bindwright.contracts.summaries.summarising import Summaries
from bindwright.evidence import Evidence, Field, Layout
from bindwright.model import Kind, Type

Asker = TypeVar("Asker", bound="Classes")
Answer = TypeVar("Answer")
Question = Callable[[Asker, Type], Answer]


def remembered(meanwhile: Answer) -> Callable[[Question[Asker, Answer]], Question[Asker, Answer]]:
    """Answer a question once for each type. A type that contains itself gets `meanwhile` for the inner one."""

    def decorate(question: Question[Asker, Answer]) -> Question[Asker, Answer]:
        @wraps(question)
        def ask(self: Asker, type: Type) -> Answer:
            key = (question, type.name)
            if key not in self.answers:
                self.answers[key] = meanwhile
                self.answers[key] = question(self, type)
            return self.answers[key]  # type: ignore[return-value]

        return ask

    return decorate


class Classes:
    def __init__(self, evidence: Evidence, holds_pointers: dict[str, bool]) -> None:
        self.evidence, self.summaries = evidence, Summaries(evidence)
        self.answers: dict[tuple[object, str], object] = {}
        self._holds_pointers = holds_pointers

    def own_layout(self, type: Type) -> Layout | None:
        """Return None for a standard class too, as the table describes those."""
        return None if type.is_standard else self.evidence.layout(type)

    @remembered(tuple[Type, ...]())
    def lineage(self, type: Type) -> tuple[Type, ...]:
        """Return a class and all its bases."""
        layout = self.own_layout(type)
        return (type, *(found for base in (layout.bases if layout else ()) for found in self.lineage(base)))

    def is_a(self, type: Type, base: Type) -> bool:
        return any(found.name == base.name for found in self.lineage(type))

    def _layouts(self, type: Type) -> list[Layout]:
        return [layout for found in self.lineage(type) if (layout := self.own_layout(found))]

    @remembered(tuple[Field, ...]())
    def fields(self, type: Type) -> tuple[Field, ...]:
        return tuple(field for layout in self._layouts(type) for field in layout.fields)

    def points_to(self, type: Type) -> frozenset[str]:
        """Return the names of the types that it can hold a pointer to; "*" for any."""
        if type.name in self._holds_pointers:
            return frozenset({"*"} if self._holds_pointers[type.name] else ())
        return self.evidence.shape(type).points_to

    @remembered(frozenset[str]())
    def made_of(self, type: Type) -> frozenset[str]:
        """Return the names of the types that a pointer into an object may have."""
        is_holder = type.is_standard or type.kind is Kind.ARRAY
        parts = type.parts if is_holder else [field.type for field in self.fields(type)]
        inner = (self.made_of(part) for part in parts)
        return frozenset(found.name for found in self.lineage(type)).union(*inner)

    def is_open_ended(self, type: Type) -> bool:
        """Say whether an object of a class may have fields that we cannot see."""
        layout = self.evidence.layout(type)
        return layout is None or layout.is_polymorphic

    @remembered(frozenset[Place]())
    def freed_by_destructor(self, type: Type) -> frozenset[Place]:
        """Return what it frees through raw pointers, those of its members included."""
        freed = set()
        for layout in self._layouts(type):
            if summary := layout.destructor and self.summaries.of(layout.destructor):
                freed |= {effect.place for effect in summary.on("self", Does.DELETE)}
        for field in self.fields(type):
            inner = self.freed_by_destructor(field.type) if field.type.kind is Kind.RECORD else ()
            freed |= {Place(Root.SELF, path=(field, *place.path)) for place in inner}
        return frozenset(freed)

    def frees(self, type: Type, path: tuple[Field | Step, ...]) -> bool:
        """Say whether the destructor frees what the pointer at that path points to."""
        return any(freed.is_pointee_of(path) for freed in self.freed_by_destructor(type))

    def has_destructor(self, type: Type) -> bool:
        return any(layout.destructor for layout in self._layouts(type))

    @remembered(False)
    def owns_storage(self, type: Type) -> bool:
        """Say whether it has elements that can move or go while it lives."""
        if type.is_standard:
            return any(held.template in table.OWNERS for held in table.held_by_value(type))
        if type.kind is not Kind.RECORD:
            return type.kind is Kind.ARRAY and self.owns_storage(type.target)
        frees_pointers = self.has_destructor(type) and bool(self.points_to(type))
        inner = (*self.lineage(type)[1:], *(field.type for field in self.fields(type)))
        return frees_pointers or any(map(self.owns_storage, inner))

    @remembered(False)
    def can_move_when_const(self, type: Type) -> bool:
        """Say whether a const method could move its storage, which is then `mutable` or behind a pointer."""
        for field in self.fields(type):
            is_pointer = field.type.kind is Kind.POINTER or field.type.template in table.SMART_POINTERS
            if (field.is_mutable and self.owns_storage(field.type)) or (
                is_pointer and self.owns_storage(field.type.target)
            ):
                return True
        return False

    @remembered(True)
    def is_plain_data(self, type: Type) -> bool:
        """Say whether it is only numbers, text and containers of them, and so shares nothing with any thread."""
        if type.kind is Kind.ARRAY:
            return self.is_plain_data(type.target)
        if type.kind is not Kind.RECORD:
            is_text = type.kind is Kind.POINTER and type.target.kind is Kind.CHAR
            return type.is_number or type.kind is Kind.ENUM or is_text
        if type.is_standard:
            return not table.may_be_shared_with_threads(type) and all(map(self.is_plain_data, type.parts))
        fields = self.fields(type)
        return bool(fields) and not self.is_open_ended(type) and all(self.is_plain_data(field.type) for field in fields)

    @remembered(False)
    def is_searchable(self, type: Type) -> bool:
        """Say whether every address that an object stores can be found by going through its fields."""
        if type.kind in (Kind.POINTER, Kind.REFERENCE):
            target = type.target
            return target.const or (target.kind is not Kind.VOID and not self.points_to(target))
        if type.kind is Kind.ARRAY:
            return self.is_searchable(type.target)
        if type.kind is not Kind.RECORD or not self.points_to(type) or table.is_view(type):
            return True
        if type.is_standard:
            return not table.hides_contents(type) and all(map(self.is_searchable, type.parts))
        layout = self.evidence.layout(type)
        if layout is None or layout.is_union:
            return False
        return all(self.is_searchable(field.type) for field in self.fields(type))
