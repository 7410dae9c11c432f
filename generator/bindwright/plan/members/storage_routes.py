"""Finds the ways from a field to each block of memory that it owns."""

import zlib

from bindwright.model import Kind, Type
from bindwright.plan.data.type_code import Block, BlockKind, Route, Step
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import Like, like
from bindwright.plan.members.parts import Part, has_locks, parts_of

# Each further block adds a loop to the generated code. What lies deeper is invalidated along with what holds it.
_MOST_NESTED_BLOCKS = 3
_KINDS_OF_BLOCK = {
    Step.ARRAY: BlockKind.ARRAY,
    Step.ITEMS: BlockKind.NODE,
    Step.MAPPED_ITEMS: BlockKind.NODE,
    Step.POINTEE: BlockKind.NODE,
    Step.OPTIONAL: BlockKind.INLINE,
    Step.ALTERNATIVE: BlockKind.INLINE,
}
_INDIRECT = (Kind.POINTER, Kind.REFERENCE, Kind.RVALUE)


class StorageFinder:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._can_point: dict[str, bool] = {}

    def route(
        self, whole: Type, part: Part, *, is_named: bool, within: tuple[str, ...] = (), depth: int = 0
    ) -> Route | None:
        """A plain pointer counts as storage only in a field that a contract names. `within` stops recursive types."""
        block = self._block(whole, part)
        if block and block.kind is BlockKind.ARRAY and self._may_be_private(part.type):
            return Route(Step.UNNAMED_ARRAY, block=block)
        depth += block is not None
        then = self._from(part.type, is_named and not block, (*within, whole.name), depth)
        return Route(part.step, whole, part.position, part.type, block, then) if block or then else None

    def is_linked(self, type: Type) -> bool:
        """Say whether it points to the first of a chain of nodes, which no search follows."""
        if type.kind is not Kind.POINTER or type.target.kind is not Kind.RECORD:
            return False
        fields = (part.type for part in parts_of(self._inventory, type.target))
        return any(field.kind is Kind.POINTER and field.target.name == type.target.name for field in fields)

    def _from(self, type: Type, is_named: bool, within: tuple[str, ...], depth: int) -> tuple[Route, ...]:
        if type.kind is Kind.POINTER:
            return (Route(Step.RAW_POINTER),) if is_named else ()
        is_guarded = type.kind is Kind.RECORD and not type.is_standard and has_locks(self._inventory, type)
        if type.name in within or depth >= _MOST_NESTED_BLOCKS or is_guarded:
            return ()
        parts = self._parts(type)
        routes = (self.route(type, part, is_named=is_named, within=within, depth=depth) for part in parts)
        return tuple(filter(None, routes))

    def _parts(self, type: Type) -> list[Part]:
        record = None if like(self._inventory.rules, type) else self._inventory.hierarchy.records.get(type.name)
        bases = [Part(Step.BASE, base.type) for base in record.bases] if record and not type.is_standard else []
        return [*bases, *parts_of(self._inventory, type)]

    def _block(self, whole: Type, part: Part) -> Block | None:
        kind = _KINDS_OF_BLOCK.get(part.step)
        if kind is None or part.type.kind in (Kind.VOID, Kind.ARRAY):
            return None
        if kind is BlockKind.INLINE and (
            part.type.kind is not Kind.RECORD or like(self._inventory.rules, part.type) is Like.STRING
        ):
            return None  # Python copies these, and the pointers among them are seen with the bytes around them
        family = like(self._inventory.rules, whole)
        if family in (Like.VECTOR, Like.DEQUE) and kind is BlockKind.NODE:
            kind = BlockKind.ITEM
        elif family is Like.SHARED_PTR:
            kind = BlockKind.SHARED
        contents = whole.parts[:2] if part.step is Step.MAPPED_ITEMS else (part.type,)
        return Block(kind, zlib.crc32(part.type.name.encode()), any(map(self._holds_pointers, contents)))

    def _holds_pointers(self, type: Type) -> bool:
        """Say whether its own bytes can hold the address of something that it does not own."""
        if type.kind is Kind.ARRAY:
            return self._holds_pointers(type.target)
        if type.kind is not Kind.RECORD:
            return type.kind in _INDIRECT
        if type.template == "std::basic_string":
            return False
        if type.name not in self._can_point:
            self._can_point[type.name] = False
            parts = self._parts(type)
            inside = (part for part in parts if _KINDS_OF_BLOCK.get(part.step, BlockKind.INLINE) is BlockKind.INLINE)
            # What has no parts to be seen may be a view or a union.
            self._can_point[type.name] = not parts or any(self._holds_pointers(part.type) for part in inside)
        return self._can_point[type.name]

    def _may_be_private(self, type: Type) -> bool:
        is_nested = type.kind is Kind.RECORD and (type.declared is None or type.declared.owner is not None)
        if not is_nested or self._inventory.names.key(type.name) is not None:
            return False
        # If it owns further blocks, naming it is worth the try.
        return not self._from(type, False, (), 0)
