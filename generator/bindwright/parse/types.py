"""Reads clang's types, and spells them in a way that any C++ compiler accepts."""

import re

from clang import cindex
from clang.cindex import CursorKind, TypeKind

from bindwright.model import Kind, Type
from bindwright.parse import libclang
from bindwright.parse.libclang import lib
from bindwright.spelling import last_arguments, split_arguments

RECORDS = libclang.kinds("STRUCT_DECL", "CLASS_DECL", "UNION_DECL")
ALIASES = libclang.kinds("TYPEDEF_DECL", "TYPE_ALIAS_DECL")
_NAMESPACE = CursorKind.NAMESPACE.value
_TOP = CursorKind.TRANSLATION_UNIT.value


def _ids(kind: Kind, names: str) -> dict[int, Kind]:
    return {getattr(TypeKind, name).value: kind for name in names.split()}


_SIGNED = _ids(Kind.INT, "SCHAR SHORT INT LONG LONGLONG")
_KINDS = {
    **_SIGNED,
    **_ids(Kind.INT, "UCHAR USHORT UINT ULONG ULONGLONG"),
    **_ids(Kind.CHAR, "CHAR_S CHAR_U WCHAR CHAR16 CHAR32"),
    **_ids(Kind.FLOAT, "FLOAT DOUBLE LONGDOUBLE"),
    **_ids(Kind.ARRAY, "CONSTANTARRAY INCOMPLETEARRAY"),
    **_ids(Kind.VOID, "VOID"),
    **_ids(Kind.BOOL, "BOOL"),
    **_ids(Kind.NULLPTR, "NULLPTR"),
    **_ids(Kind.ENUM, "ENUM"),
    **_ids(Kind.RECORD, "RECORD"),
    **_ids(Kind.POINTER, "POINTER"),
    **_ids(Kind.REFERENCE, "LVALUEREFERENCE"),
    **_ids(Kind.RVALUE, "RVALUEREFERENCE"),
    **_ids(Kind.FUNCTION, "FUNCTIONPROTO"),
}

_DECLARATORS = {Kind.POINTER: "*", Kind.REFERENCE: "&", Kind.RVALUE: "&&"}
_STANDARD_INTERNALS = re.compile(r"\b(?:__cxx11|__1|_V2)::")
_STRINGS = re.compile(r"\bstd::basic_(string(?:_view)?)<char>")
_UNNAMED = re.compile(r"\((unnamed|anonymous|lambda)[^()]* at [^()]*\)")


class TypeReader:
    """Remembers a clang handle for each class and enum, so that it can be read later."""

    def __init__(self) -> None:
        self.handles: dict[str, cindex.Type] = {}
        self._types: dict[int, Type] = {}
        self._scopes: dict[int, str] = {}
        self._inline_namespaces: set[str] = set()

    def read(self, written: cindex.Type) -> Type:
        canonical = lib.clang_getCanonicalType(written)
        identity = canonical.data[0] or 0
        found = self._types.get(identity)
        if found is None:
            found = self._types[identity] = self._read_new(canonical)
        return found

    def scope_of(self, cursor: cindex.Cursor) -> str:
        return self.name_of_scope(lib.clang_getCursorSemanticParent(cursor))

    def name_of_scope(self, cursor: cindex.Cursor) -> str:
        identity = cursor.data[0] or 0
        if identity not in self._scopes:
            self._scopes[identity] = self._read_scope(cursor)
        return self._scopes[identity]

    def qualified_name(self, cursor: cindex.Cursor) -> str:
        scope, name = self.scope_of(cursor), libclang.name(cursor)
        return f"{scope}::{name}" if scope else name

    def _read_scope(self, cursor: cindex.Cursor) -> str:
        kind = libclang.kind(cursor)
        if kind == _TOP or libclang.is_null(cursor):
            return ""
        is_enum_class = kind == CursorKind.ENUM_DECL.value and lib.clang_EnumDecl_isScoped(cursor)
        if is_enum_class or (kind in RECORDS and not lib.clang_Cursor_isAnonymousRecordDecl(cursor)):
            return self.read(lib.clang_getCursorType(cursor)).name
        if kind == _NAMESPACE and libclang.is_inline_namespace(cursor):
            self._inline_namespaces.add(f"{self.qualified_name(cursor)}::")
        elif kind in (_NAMESPACE, CursorKind.CLASS_TEMPLATE.value) and libclang.name(cursor):
            return self.qualified_name(cursor)
        return self.scope_of(cursor)

    def _spell(self, canonical: cindex.Type) -> str:
        name = libclang.text(lib.clang_getTypeSpelling(canonical))
        if "::" not in name and "(" not in name:
            return name
        name = _STRINGS.sub(r"std::\1", _STANDARD_INTERNALS.sub("", name))
        for inline in self._inline_namespaces:
            if inline in name:
                name = name.replace(inline, "".join(inline[:-2].rpartition("::")[:2]))
        return _UNNAMED.sub(r"(\1)", name.replace("(anonymous namespace)::", ""))

    def _by_its_field(self, type: cindex.Type) -> str:
        """Spell the type in `struct { int x; } at;`."""
        declaration = lib.clang_getTypeDeclaration(type)
        parent = lib.clang_getCursorSemanticParent(declaration)
        for field in libclang.fields(lib.clang_getCursorType(parent)) if libclang.kind(parent) in RECORDS else ():
            if lib.clang_equalTypes(lib.clang_getCanonicalType(lib.clang_getCursorType(field)), type):
                is_named = not lib.clang_Cursor_isAnonymousRecordDecl(declaration)
                return f"bwrt::Same<decltype({self.qualified_name(field)})>" if is_named else ""
        return ""

    def _by_public_alias(self, type: cindex.Type) -> str:
        """Spell a private type by the public name that its class gives it, if any."""
        declaration = lib.clang_getTypeDeclaration(type)
        if libclang.access(declaration) == "public":
            return ""
        for member in libclang.children(lib.clang_getCursorSemanticParent(declaration)):
            is_alias = libclang.kind(member) in ALIASES and libclang.access(member) == "public"
            if is_alias and lib.clang_equalTypes(lib.clang_getCanonicalType(lib.clang_getCursorType(member)), type):
                return self.qualified_name(member)
        return ""

    def _respell(self, type: cindex.Type, kind: Kind, name: str, parts: tuple[Type, ...], template: str) -> str:
        """Clang prints the arguments of a specialisation as they were written, which only its own scope can read."""
        if kind is Kind.FUNCTION and name.endswith(")"):
            return f"{parts[0].spelling} ({', '.join(part.spelling for part in parts[1:])})"
        if kind in _DECLARATORS and name.endswith(("*", "&")):
            inner = parts[0].spelling
            return inner + " " * (inner[-1] != "*") + _DECLARATORS[kind]
        if kind not in (Kind.RECORD, Kind.ENUM) or name.endswith(")"):
            return name
        if not template:
            return self.qualified_name(lib.clang_getTypeDeclaration(type))
        printed = split_arguments(last_arguments(name))
        arguments = (lib.clang_Type_getTemplateArgumentAsType(type, at) for at in range(len(printed)))
        spelled = (self.read(a).spelling if a._kind_id else text for a, text in zip(arguments, printed, strict=True))
        return f"{template}<{', '.join(spelled)}>"

    def _read_new(self, qualified: cindex.Type) -> Type:
        kind = _KINDS.get(qualified._kind_id, Kind.OTHER)
        const = bool(lib.clang_isConstQualifiedType(qualified))
        if kind is Kind.ARRAY:
            element = self.read(lib.clang_getArrayElementType(qualified))
            const = const or element.const
            length = max(lib.clang_getArraySize(qualified), 0)
            return Type(kind, self._spell(qualified), const, (element.with_const(const),), size=length)
        type = libclang.unqualified(qualified)
        parts: tuple[Type, ...] = ()
        template, size = "", 0
        if kind in (Kind.POINTER, Kind.REFERENCE, Kind.RVALUE):
            parts = (self.read(lib.clang_getPointeeType(type)),)
        elif kind is Kind.FUNCTION:
            parameters = (lib.clang_getArgType(type, at) for at in range(lib.clang_getNumArgTypes(type)))
            parts = tuple(map(self.read, (lib.clang_getResultType(type), *parameters)))
            size = lib.clang_isFunctionTypeVariadic(type)
        elif kind in (Kind.RECORD, Kind.ENUM):
            declaration = lib.clang_getTypeDeclaration(type)
            self.scope_of(declaration)
            count = lib.clang_Type_getNumTemplateArguments(type)
            if count >= 0:
                template = self.qualified_name(declaration)
                arguments = (lib.clang_Type_getTemplateArgumentAsType(type, at) for at in range(count))
                parts = tuple(self.read(argument) for argument in arguments if argument._kind_id)
        elif kind in (Kind.BOOL, Kind.CHAR, Kind.INT, Kind.FLOAT):
            size = lib.clang_Type_getSizeOf(type)
        name = self._spell(type)
        if kind is Kind.RECORD and name.endswith(")"):
            name = self._by_its_field(type) or name
        elif kind in (Kind.RECORD, Kind.ENUM) and (public := self._by_public_alias(type)):
            name = public
        elif "<" in name or "(unnamed)" in name:
            name = self._respell(type, kind, name, parts, template)
        if kind in (Kind.RECORD, Kind.ENUM):
            self.handles.setdefault(name, type)
        return Type(kind, name, const, parts, template, size, type._kind_id in _SIGNED)
