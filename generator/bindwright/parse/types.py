"""Reads clang's types into structures that any C++ compiler can be given again."""

import re

from clang import cindex
from clang.cindex import CursorKind, TypeKind
from msgspec.structs import replace

from bindwright.cpp_text import LITERAL, from_global_scope, last_arguments
from bindwright.model import VOID, Kind, Name, Type
from bindwright.parse import libclang
from bindwright.parse.hiding import Hiding
from bindwright.parse.libclang import lib
from bindwright.spelling import spell

RECORDS = libclang.kinds("STRUCT_DECL", "CLASS_DECL", "UNION_DECL")
ALIASES = libclang.kinds("TYPEDEF_DECL", "TYPE_ALIAS_DECL")
TEMPLATE_PARAMETERS = libclang.kinds(
    "TEMPLATE_TYPE_PARAMETER", "TEMPLATE_NON_TYPE_PARAMETER", "TEMPLATE_TEMPLATE_PARAMETER"
)
_NAMESPACE = CursorKind.NAMESPACE.value
_VALUE_PARAMETER = CursorKind.TEMPLATE_NON_TYPE_PARAMETER.value
_ENUM = CursorKind.ENUM_DECL.value
_TOP = CursorKind.TRANSLATION_UNIT.value


def _ids(kind: Kind, names: str) -> dict[int, Kind]:
    return {getattr(TypeKind, name).value: kind for name in names.split()}


_FLOAT16 = 32  # cindex has no name for it
_SIGNED = _ids(Kind.INT, "SCHAR SHORT INT LONG LONGLONG INT128")
_KINDS = {
    **_SIGNED,
    **_ids(Kind.INT, "UCHAR USHORT UINT ULONG ULONGLONG UINT128"),
    **_ids(Kind.CHAR, "CHAR_S CHAR_U WCHAR CHAR16 CHAR32"),
    **_ids(Kind.FLOAT, "FLOAT DOUBLE LONGDOUBLE"),
    _FLOAT16: Kind.FLOAT,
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
    **_ids(Kind.MEMBER_POINTER, "MEMBERPOINTER"),
}

_DECLARATORS = {Kind.POINTER: "*", Kind.REFERENCE: "&", Kind.RVALUE: "&&"}
_STANDARD_INTERNALS = re.compile(r"\b(?:__cxx11|__1|_V2)::")
# Later stages know a standard class by its template's name, and these of libc++ do not say what they are.
_PLAINER_TEMPLATES = {
    "std::__wrap_iter": "std::__wrap_iterator",
    "std::__optional_destruct_base": "std::optional",
    "std::__optional_storage_base": "std::optional",
}
_STRINGS = re.compile(r"\bstd::basic_(string(?:_view)?)<char>")
_STRING_ALIASES = ("std::string", "std::string_view")
_FUNCTION_QUALIFIERS = re.compile(r"\)(?: const| volatile| &&?| noexcept)+$")
_LITERAL = re.compile(rf"-?\d+[UL]*|true|false|[LuU]?(?:{LITERAL})")
_INTEGRAL_ARGUMENT = cindex.TemplateArgumentKind.INTEGRAL.value
_UNNAMED = re.compile(r"\((unnamed|anonymous|lambda)[^()]* at [^()]*\)")


class TypeReader:
    """Remembers a clang handle for each class and enum, so that it can be read later."""

    def __init__(self) -> None:
        self.handles: dict[str, cindex.Type] = {}
        self.hiding = Hiding()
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

    def name_of(self, cursor: cindex.Cursor) -> Name:
        own = libclang.name(cursor)
        is_macro = own in self.hiding.macros
        parent = lib.clang_getCursorSemanticParent(cursor)
        while _is_anonymous_record(parent) or (libclang.kind(parent) == _ENUM and not _names_its_members(parent)):
            parent = lib.clang_getCursorSemanticParent(parent)
        if _names_its_members(parent):
            return Name(own, self.read(lib.clang_getCursorType(parent)), is_macro=is_macro)
        return Name(self.qualified_name(cursor), is_macro=is_macro)

    def _read_scope(self, cursor: cindex.Cursor) -> str:
        kind = libclang.kind(cursor)
        if kind == _TOP or libclang.is_null(cursor):
            return ""
        if _names_its_members(cursor):
            return self.read(lib.clang_getCursorType(cursor)).name
        if kind == _NAMESPACE and libclang.is_inline_namespace(cursor):
            self._inline_namespaces.add(f"{self.qualified_name(cursor)}::")
        elif kind in (_NAMESPACE, CursorKind.CLASS_TEMPLATE.value) and libclang.name(cursor):
            return self.qualified_name(cursor)
        return self.scope_of(cursor)

    def _printed(self, canonical: cindex.Type) -> str:
        """Return clang's name for a type, less what differs between machines and standard libraries."""
        name = libclang.text(lib.clang_getTypeSpelling(canonical))
        if "::" not in name and "(" not in name:
            return name
        name = _STRINGS.sub(r"std::\1", _STANDARD_INTERNALS.sub("", name))
        for inline in self._inline_namespaces:
            if inline in name:
                name = name.replace(inline, "".join(inline[:-2].rpartition("::")[:2]))
        return _UNNAMED.sub(r"(\1)", name.replace("(anonymous namespace)::", ""))

    def _read_new(self, qualified: cindex.Type) -> Type:
        kind = _KINDS.get(qualified._kind_id, Kind.OTHER)
        const = bool(lib.clang_isConstQualifiedType(qualified))
        if kind is Kind.ARRAY:
            element = self.read(lib.clang_getArrayElementType(qualified))
            const = const or element.const
            length = max(lib.clang_getArraySize(qualified), 0)
            return Type(kind, self._printed(qualified), const, (element.with_const(const),), size=length)
        type = libclang.unqualified(qualified)
        volatile = bool(lib.clang_isVolatileQualifiedType(qualified))
        if const or volatile:
            return replace(self.read(type), const=const, volatile=volatile)
        if kind in (Kind.RECORD, Kind.ENUM):
            found = self._class_or_enum(type, kind)
            self.handles.setdefault(found.name, type)
            return found
        if kind in _DECLARATORS:
            return self._indirection(type, kind)
        if kind is Kind.FUNCTION:
            return self._function(type)
        if kind is Kind.OTHER:
            return self._other(type)
        size = lib.clang_Type_getSizeOf(type) if kind in (Kind.BOOL, Kind.CHAR, Kind.INT, Kind.FLOAT) else 0
        return Type(kind, self._printed(type), size=size, signed=type._kind_id in _SIGNED)

    def _other(self, type: cindex.Type) -> Type:
        """In a template, one such as `std::vector<T>` has its template and its parts."""
        name, declaration = self._printed(type), lib.clang_getTypeDeclaration(type)
        if name == "char8_t":
            return Type(Kind.CHAR, name, size=1)
        if "<" not in name or libclang.is_null(declaration) or not libclang.name(declaration):
            return Type(Kind.OTHER, name)
        count = lib.clang_Type_getNumTemplateArguments(type)
        handles = [lib.clang_Type_getTemplateArgumentAsType(type, at) for at in range(count)]
        written = zip(handles, last_arguments(name), strict=False)
        parts = tuple(self.read(handle) if handle._kind_id else Type(Kind.OTHER, text) for handle, text in written)
        return Type(Kind.OTHER, name, parts=parts, template=self.qualified_name(declaration))

    def _indirection(self, type: cindex.Type, kind: Kind) -> Type:
        target = self.read(lib.clang_getPointeeType(type))
        name = self._printed(type)
        if _may_be_misprinted(name) and name.endswith(("*", "&")):
            name = target.spelling + ("" if target.spelling.endswith("*") else " ") + _DECLARATORS[kind]
        return Type(kind, name, parts=(target,))

    def _function(self, type: cindex.Type) -> Type:
        result = self.read(lib.clang_getResultType(type))
        parameters = [self.read(lib.clang_getArgType(type, at)) for at in range(lib.clang_getNumArgTypes(type))]
        name = self._printed(type)
        if _may_be_misprinted(name) and name.endswith(")"):
            name = f"{result.spelling} ({', '.join(parameter.spelling for parameter in parameters)})"
        return Type(
            Kind.FUNCTION,
            name,
            parts=(result, *parameters),
            variadic=bool(lib.clang_isFunctionTypeVariadic(type)),
            qualifiers=name.rpartition(")")[2] if _FUNCTION_QUALIFIERS.search(name) else "",
        )

    def _class_or_enum(self, type: cindex.Type, kind: Kind) -> Type:
        declaration = lib.clang_getTypeDeclaration(type)
        qualified = self.qualified_name(declaration)
        count = lib.clang_Type_getNumTemplateArguments(type)
        handles = (lib.clang_Type_getTemplateArgumentAsType(type, at) for at in range(count))
        arguments = [self.read(handle) if handle._kind_id else None for handle in handles]
        name = self._printed(type)
        template = _PLAINER_TEMPLATES.get(qualified, qualified) if count >= 0 else ""
        plain = Type(kind, name, parts=tuple(filter(None, arguments)), template=template)
        if name.endswith(")"):
            field = _field_of_type(type) if kind is Kind.RECORD else None
            if field is None:
                return plain
            name = f"bwrt::Same<decltype({self.qualified_name(field)})>"
            return replace(plain, name=name, declared=self.name_of(field), keyword="decltype")
        if (alias := _public_alias(type)) is not None:
            return replace(plain, name=self.qualified_name(alias), declared=self.name_of(alias))
        if name in _STRING_ALIASES:
            return replace(plain, declared=Name(name))
        if count < 0:
            name = qualified if _may_be_misprinted(name) else name
            return replace(
                plain, name=name, declared=self.name_of(declaration), keyword=self.hiding.keyword(declaration)
            )
        # Clang leaves out the arguments that have their defaults, and has no other way to show those that are no types.
        written = list(zip(arguments, last_arguments(name), strict=False))
        shown = ", ".join(argument.spelling if argument else text for argument, text in written)
        spelled = tuple(one or self._value_argument(declaration, at, text) for at, (one, text) in enumerate(written))
        declared = replace(self.name_of(declaration), arguments=spelled, is_macro=False)
        return replace(plain, name=f"{qualified}<{shown}>", declared=declared)

    def _value_argument(self, instance: cindex.Cursor, position: int, printed: str) -> str:
        """Clang's text may be as a specialisation wrote it, or a bare number for an enum. So use the value."""
        template = instance
        while not libclang.is_null(pattern := lib.clang_getSpecializedCursorTemplate(template)):
            template = pattern
        parameters = [child for child in libclang.children(template) if libclang.kind(child) in TEMPLATE_PARAMETERS]
        parameter = parameters[min(position, len(parameters) - 1)] if parameters else None  # the last may be a pack
        takes_a_value = parameter is not None and libclang.kind(parameter) == _VALUE_PARAMETER
        type = self.read(lib.clang_getCursorType(parameter)) if takes_a_value else VOID
        if type.kind is not Kind.ENUM and (_LITERAL.fullmatch(printed) or not type.is_number):
            return from_global_scope(printed)
        has_value = lib.clang_Cursor_getTemplateArgumentKind(instance, position) == _INTEGRAL_ARGUMENT
        value = lib.clang_Cursor_getTemplateArgumentValue(instance, position) if has_value else None
        return f"static_cast<{spell(type.unqualified())}>({from_global_scope(printed) if value is None else value})"


def _may_be_misprinted(name: str) -> bool:
    """Clang prints the arguments of a specialisation as they were written, which only its own scope can read."""
    return "<" in name or "(unnamed)" in name


def _is_anonymous_record(cursor: cindex.Cursor) -> bool:
    return libclang.kind(cursor) in RECORDS and bool(lib.clang_Cursor_isAnonymousRecordDecl(cursor))


def _names_its_members(cursor: cindex.Cursor) -> bool:
    if libclang.kind(cursor) == _ENUM:
        return bool(lib.clang_EnumDecl_isScoped(cursor))
    return libclang.kind(cursor) in RECORDS and not _is_anonymous_record(cursor)


def _has_type(cursor: cindex.Cursor, type: cindex.Type) -> bool:
    return bool(lib.clang_equalTypes(lib.clang_getCanonicalType(lib.clang_getCursorType(cursor)), type))


def _field_of_type(type: cindex.Type) -> cindex.Cursor | None:
    """Return `at`, for the type in `struct { int x; } at;`."""
    declaration = lib.clang_getTypeDeclaration(type)
    parent = lib.clang_getCursorSemanticParent(declaration)
    if libclang.kind(parent) not in RECORDS or _is_anonymous_record(declaration):
        return None
    return next((field for field in libclang.fields(lib.clang_getCursorType(parent)) if _has_type(field, type)), None)


def _public_alias(type: cindex.Type) -> cindex.Cursor | None:
    """Return the public name that a class gives to a private type of its own, if any."""
    declaration = lib.clang_getTypeDeclaration(type)
    if libclang.access(declaration) == "public":
        return None
    for member in libclang.children(lib.clang_getCursorSemanticParent(declaration)):
        if libclang.kind(member) in ALIASES and libclang.access(member) == "public" and _has_type(member, type):
            return member
    return None
