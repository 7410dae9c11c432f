"""Which function does a call reach, and where is its definition? Each is read once, however often it is called."""

from clang.cindex import Cursor, CursorKind, ExceptionSpecificationKind

from bindwright.evidence import Callee
from bindwright.model import Kind
from bindwright.parse import libclang
from bindwright.parse.evidence.fields import FieldReader, key_of
from bindwright.parse.libclang import lib

CONSTRUCTOR = CursorKind.CONSTRUCTOR.value
CALLABLE = libclang.kinds("FUNCTION_DECL", "CXX_METHOD", "CONSTRUCTOR", "DESTRUCTOR", "CONVERSION_FUNCTION")
_NOEXCEPT = ExceptionSpecificationKind.BASIC_NOEXCEPT.value
_FREE_FUNCTION, _FINAL = CursorKind.FUNCTION_DECL.value, CursorKind.CXX_FINAL_ATTR.value


def parameters_of(function: Cursor) -> list[Cursor]:
    return [lib.clang_Cursor_getArgument(function, at) for at in range(lib.clang_Cursor_getNumArguments(function))]


def _is_final(declaration: Cursor) -> bool:
    return bool(lib.clang_Cursor_hasAttrs(declaration)) and _FINAL in map(libclang.kind, libclang.children(declaration))


def can_be_overridden(function: Cursor) -> bool:
    if not lib.clang_CXXMethod_isVirtual(function):
        return False
    return not _is_final(function) and not _is_final(lib.clang_getCursorSemanticParent(function))


class Callees:
    def __init__(self, fields: FieldReader) -> None:
        self.fields = fields
        self.definitions: dict[str, Cursor] = {}  # by key, of the functions met so far
        self._callees: dict[int | None, Callee] = {}
        self._returning_references: set[str] = set()
        self._overridable: set[str] = set()

    def note(self, function: Cursor) -> str:
        """Remember where a function is defined, and return its key."""
        key = key_of(function)
        if key not in self.definitions:
            definition = lib.clang_getCursorDefinition(function)
            if not libclang.is_null(definition):
                self.definitions[key] = definition
            elif lib.clang_CXXMethod_isDefaulted(function):
                self.definitions[key] = function
        return key

    def definition(self, key: str) -> Cursor | None:
        """A destructor is found through its class, as no body shows the call."""
        if key not in self.definitions and key in self.fields.destructors:
            self.note(self.fields.destructors[key])
        return self.definitions.get(key)

    def called(self, function: Cursor) -> Callee | None:
        """Return None for a call through a pointer, or of a name that is not resolved."""
        if function._kind_id not in CALLABLE:
            return None
        identity = function.data[0]
        if identity not in self._callees:
            self._callees[identity] = self._read(function)
        return self._callees[identity]

    def returns_reference(self, callee: Callee) -> bool:
        return callee.key in self._returning_references

    def can_be_overridden(self, callee: Callee) -> bool:
        return callee.key in self._overridable

    def _read(self, function: Cursor) -> Callee:
        types, kind = self.fields.types, libclang.kind(function)
        parent = lib.clang_getCursorSemanticParent(function)
        has_this = kind != _FREE_FUNCTION and not lib.clang_CXXMethod_isStatic(function)
        parameters = tuple(map(self.fields.shape_of, parameters_of(function)))
        name, scope = libclang.name(function), types.name_of_scope(parent)
        is_copying = bool(parameters) and (kind == CONSTRUCTOR or name == "operator=")
        # The standard library is described by a table, so its bodies are never looked for.
        is_standard = scope.partition("::")[0] in ("std", "__gnu_cxx")
        key = f"std {function.data[0]}" if is_standard else self.note(function)
        if types.read(lib.clang_getCursorResultType(function)).kind in (Kind.REFERENCE, Kind.RVALUE):
            self._returning_references.add(key)
        if has_this and can_be_overridden(function):
            self._overridable.add(key)
        return Callee(
            key=key,
            name=name,
            scope=scope,
            parameters=parameters,
            owner=self.fields.shape_of(parent) if has_this else None,
            is_constructor=kind == CONSTRUCTOR,
            is_const=has_this and bool(lib.clang_CXXMethod_isConst(function)),
            is_public=libclang.access(function) == "public",
            is_memberwise=is_copying and bool(lib.clang_CXXMethod_isDefaulted(function)),
            is_standard=is_standard,
            is_noexcept=lib.clang_getCursorExceptionSpecificationType(function) == _NOEXCEPT,
        )
