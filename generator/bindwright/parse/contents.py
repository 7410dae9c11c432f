"""What a class holds, private members included: its pointers decide what it keeps alive."""

import re

from bindwright.model import Kind, Type
from bindwright.parse import libclang
from bindwright.parse.libclang import lib
from bindwright.parse.types import TypeReader

ANYTHING = frozenset({"*"})
_STANDARD_VIEWS = re.compile(r"view|span|iterator|reference_wrapper|initializer_list|unique_lock|lock_guard")
_STANDARD_ERASERS = ("std::function", "std::any", "std::thread")
_SHARERS = ("std::shared_ptr", "std::weak_ptr", "std::function")


class Contents:
    def __init__(self, types: TypeReader) -> None:
        self._types = types
        self._pointees: dict[str, frozenset[str]] = {}
        self._holds_unique: dict[str, bool] = {}

    def pointees(self, type: Type) -> frozenset[str]:
        if type.kind in (Kind.POINTER, Kind.REFERENCE, Kind.RVALUE):
            target = type.target
            if target.kind is Kind.POINTER:
                return self.pointees(target)
            return ANYTHING if target.kind is Kind.VOID else frozenset({target.name})
        if type.kind is Kind.ARRAY:
            return self.pointees(type.target)
        if type.kind is not Kind.RECORD:
            return frozenset()
        if type.name not in self._pointees:
            self._pointees[type.name] = frozenset()
            self._pointees[type.name] = self._record_pointees(type)
        return self._pointees[type.name]

    def holds_unique(self, type: Type) -> bool:
        """Say whether a copy would copy a unique_ptr, which the traits do not notice inside a container."""
        if type.kind is not Kind.RECORD or type.template in _SHARERS:
            return False
        if type.name not in self._holds_unique:
            self._holds_unique[type.name] = False
            self._holds_unique[type.name] = self._record_holds_unique(type)
        return self._holds_unique[type.name]

    def _record_holds_unique(self, type: Type) -> bool:
        if type.is_standard:
            return type.template == "std::unique_ptr" or any(map(self.holds_unique, type.parts))
        if any(part.template == "std::unique_ptr" for part in type.parts) and not _STANDARD_VIEWS.search(
            type.template.lower()
        ):
            return True
        copies = filter(lib.clang_CXXConstructor_isCopyConstructor, libclang.methods(self._types.handles[type.name]))
        return all(map(lib.clang_CXXMethod_isDefaulted, copies)) and any(map(self.holds_unique, self._parts(type)))

    def _record_pointees(self, type: Type) -> frozenset[str]:
        parts = type.parts
        if type.is_standard:
            if (type.template or type.name) in _STANDARD_ERASERS:
                return ANYTHING
            if type.template == "std::weak_ptr":
                return frozenset()
            if type.template.endswith("_ptr") and self._is_polymorphic(parts[0]):
                return ANYTHING
            if _STANDARD_VIEWS.search(type.template):
                return frozenset(part.name for part in parts[:1]) or ANYTHING
        elif lib.clang_Type_getSizeOf(self._types.handles[type.name]) >= 0:
            parts = self._parts(type)
        elif not type.template:
            return ANYTHING
        return frozenset().union(*map(self.pointees, parts))

    def _is_polymorphic(self, type: Type) -> bool:
        handle = self._types.handles.get(type.name) if type.kind is Kind.RECORD else None
        return handle is not None and any(map(lib.clang_CXXMethod_isVirtual, libclang.methods(handle)))

    def _parts(self, type: Type) -> tuple[Type, ...]:
        handle = self._types.handles[type.name]
        members = libclang.bases(handle) + libclang.fields(handle)
        return tuple(self._types.read(lib.clang_getCursorType(member)) for member in members)
