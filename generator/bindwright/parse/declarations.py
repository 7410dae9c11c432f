"""Reads namespaces, classes, enums and variables."""

import re
from collections.abc import Iterator

from clang import cindex
from clang.cindex import Cursor, CursorKind
from msgspec.structs import replace

from bindwright.model import Alias, Base, Declaration, Enum, Function, Other, Record, Type, Variable
from bindwright.parse import libclang
from bindwright.parse.class_symbols import destructor_symbol, is_key_function, mangled_name
from bindwright.parse.contents import ANYTHING, Contents
from bindwright.parse.files import Header, Headers
from bindwright.parse.functions import (
    FUNCTION_TEMPLATE,
    FUNCTIONS,
    FunctionReader,
    as_written,
    callback_names,
    is_defined,
)
from bindwright.parse.libclang import access, lib
from bindwright.parse.macros import read_macro
from bindwright.parse.templates import read_class_template
from bindwright.parse.types import ALIASES, RECORDS, TypeReader

_GROUPS = libclang.kinds("NAMESPACE", "LINKAGE_SPEC", "UNEXPOSED_DECL")
_PREPROCESSING = libclang.kinds("MACRO_INSTANTIATION", "INCLUSION_DIRECTIVE")
_TEMPLATES = {
    CursorKind.CLASS_TEMPLATE.value: "class template",
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL.value: "alias template",
}
_ENUM, _FIELD, _VARIABLE = (CursorKind[name].value for name in ("ENUM_DECL", "FIELD_DECL", "VAR_DECL"))
_MACRO, _LINKAGE = CursorKind.MACRO_DEFINITION.value, CursorKind.LINKAGE_SPEC.value
_USING, _FRIEND = CursorKind.USING_DECLARATION.value, CursorKind.FRIEND_DECL.value
_DESTRUCTOR, _NAMESPACE = CursorKind.DESTRUCTOR.value, CursorKind.NAMESPACE.value
_TAGS = ("struct ", "union ")
_CLASS_LIKE = RECORDS | libclang.kinds("CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION")


class DeclarationReader:
    def __init__(self, headers: Headers) -> None:
        self.types = TypeReader()
        self.functions = FunctionReader(self.types, headers)
        self.namespace_aliases: list[tuple[str, str]] = []
        self._headers = headers
        self._contents = Contents(self.types)

    def namespace(self, parent: Cursor) -> Iterator[Declaration]:
        for cursor in libclang.children(parent):
            kind = libclang.kind(cursor)
            if kind in _PREPROCESSING or not (kind == _LINKAGE or self._is_in_scope(cursor)):
                continue
            if kind in _GROUPS:
                if not (kind == _NAMESPACE and self.types.name_of_scope(cursor) == "std"):
                    yield from self.namespace(cursor)
            elif kind == _MACRO:
                if libclang.name(cursor) != self._header_of(cursor).include_guard:
                    yield read_macro(cursor, self._headers, self.functions.place(cursor))
            elif kind == CursorKind.NAMESPACE_ALIAS.value:
                target = cursor
                while libclang.kind(target) == kind:
                    target = lib.clang_getCursorReferenced(libclang.children(target)[-1])
                self.namespace_aliases.append((self.types.qualified_name(cursor), self.types.name_of_scope(target)))
            elif libclang.kind(lib.clang_getCursorSemanticParent(cursor)) not in _CLASS_LIKE:
                yield from self._declarations(cursor)

    def record(self, handle: cindex.Type) -> Record:
        type = self.types.read(handle).unqualified()
        cursor = lib.clang_getTypeDeclaration(handle)
        cursor = lib.clang_getCursorDefinition(cursor) if is_defined(cursor) else cursor
        place = self.functions.place(cursor, name=_own_name(cursor, type))
        pattern = _class_pattern(cursor)
        in_scope = self._is_in_scope(pattern or cursor) and (
            _is_public(cursor) or place["name"] != libclang.name(cursor)
        )
        if lib.clang_Type_getSizeOf(handle) < 0:
            return Record(**place, type=type, complete=False, in_scope=in_scope, points_to=ANYTHING)
        methods = libclang.methods(handle)
        destructor = next((method for method in methods if libclang.kind(method) == _DESTRUCTOR), None)
        bases = tuple(
            Base(
                self.types.read(lib.clang_getCursorType(base)),
                access(base) == "public",
                bool(lib.clang_isVirtualBase(base)),
            )
            for base in libclang.bases(handle)
        )
        members = self._instance_members(handle, type, methods, pattern) if pattern else self._members(cursor, type)
        has_key_function = not pattern and not type.template and any(map(is_key_function, methods))
        mangled = mangled_name(cursor) if has_key_function else ""
        return Record(
            **place,
            type=type,
            in_scope=in_scope,
            bases=bases,
            members=() if type.is_standard else tuple(members),
            protected_fields=() if type.is_standard else tuple(self._protected_fields(handle, type)),
            method_names=frozenset(map(libclang.name, methods)),
            # Whatever implements an interface may hold anything.
            points_to=ANYTHING if lib.clang_CXXRecord_isAbstract(cursor) else self._contents.pointees(type),
            holds_unique=self._contents.holds_unique(type),
            type_info_symbol=mangled and f"_ZTI{mangled}",
            vtable_symbol=mangled and f"_ZTV{mangled}",
            destructor_symbol=destructor_symbol(destructor) if destructor is not None and not pattern else "",
        )

    def enum(self, cursor: Cursor) -> Enum:
        type = self.types.read(lib.clang_getCursorType(cursor))
        underlying = self.types.read(lib.clang_getEnumDeclIntegerType(cursor))
        is_signed = underlying.signed or underlying.name == "char"
        value = lib.clang_getEnumConstantDeclValue if is_signed else lib.clang_getEnumConstantDeclUnsignedValue
        definition = lib.clang_getCursorDefinition(cursor) if is_defined(cursor) else cursor
        constants = [
            c for c in libclang.children(definition) if libclang.kind(c) == CursorKind.ENUM_CONSTANT_DECL.value
        ]
        values = tuple((libclang.name(constant), value(constant)) for constant in constants)
        is_named = not type.is_unnamed
        name = _own_name(cursor, type) if is_named else f"(enum of {values[0][0] if values else 'nothing'})"
        return Enum(
            **self.functions.place(definition, name=name),
            type=type if is_named else None,
            underlying=underlying,
            scoped=bool(lib.clang_EnumDecl_isScoped(cursor)),
            values=values,
        )

    def _is_in_scope(self, cursor: Cursor) -> bool:
        return self._header_of(cursor).in_scope

    def _header_of(self, cursor: Cursor) -> Header:
        return self._headers.at(libclang.position(lib.clang_getCursorLocation(cursor))[0])

    def _declarations(self, cursor: Cursor) -> Iterator[Declaration]:
        kind = libclang.kind(cursor)
        if kind != _USING and libclang.is_invalid(cursor):
            yield Other(**self.functions.place(cursor), what="unreadable")
        elif kind in FUNCTIONS:
            is_specialisation = not libclang.is_null(lib.clang_getSpecializedCursorTemplate(cursor))
            if not is_specialisation and not libclang.name(cursor).startswith("<"):
                yield self.functions.read(cursor)
        elif kind in RECORDS:
            # A class is read when the planner wants it. Here it is only named.
            type = self.types.read(lib.clang_getCursorType(cursor))
            is_elsewhere = is_defined(cursor) and not self._is_in_scope(lib.clang_getCursorDefinition(cursor))
            if not type.is_unnamed and not is_elsewhere:
                yield Record(**self.functions.place(cursor, name=_own_name(cursor, type)), type=type)
        elif kind == _ENUM:
            yield self.enum(cursor)
        elif kind in ALIASES:
            type = self.types.read(lib.clang_getCursorType(cursor))
            yield Alias(**self.functions.place(cursor), type=type, introduces_type=_introduces_type(cursor))
        elif kind in (_VARIABLE, _FIELD) and not _is_padding(cursor):
            yield self._variable(cursor)
        elif kind in _TEMPLATES:
            yield Other(**self.functions.place(cursor), what=_TEMPLATES[kind], template=read_class_template(cursor))
        elif kind == _USING:
            yield from self._using(cursor)

    def _using(self, cursor: Cursor) -> Iterator[Declaration]:
        place = self.functions.place(cursor)
        for target in libclang.overloads(cursor):
            kind = libclang.kind(target)
            if kind in RECORDS or kind == _ENUM or kind in ALIASES:
                yield Alias(**place, type=self.types.read(lib.clang_getCursorType(target)))
                continue
            targets = [self.functions.read(target)] if kind in FUNCTIONS else self._declarations(target)
            for found in targets if kind not in _TEMPLATES else ():
                moved = replace(found, scope=place["scope"], header=place["header"], line=place["line"])
                if not isinstance(moved, Function):
                    yield replace(moved, offset=-1) if isinstance(moved, Variable) else moved
                elif moved.role != "constructor":
                    if moved.access != "private" and not found.scope.startswith("std"):
                        yield replace(moved, access="public")
                elif not any(p.type.referent.name == found.scope for p in moved.parameters):
                    yield replace(moved, name=libclang.name(lib.clang_getCursorSemanticParent(cursor)), inherited=True)

    def _members(self, cursor: Cursor, type: Type) -> Iterator[Declaration]:
        for member in libclang.children(cursor):
            kind = libclang.kind(member)
            if kind == _FRIEND:
                friends = (c for c in libclang.children(member) if libclang.kind(c) in FUNCTIONS)
                functions = map(self.functions.read, friends)
                yield from (replace(f, friend=True) for f in functions if f.role == "function")
            elif kind in RECORDS and lib.clang_Cursor_isAnonymousRecordDecl(member):
                if access(member) == "public":
                    yield from (replace(f, offset=-1) for f in self._members(member, type) if isinstance(f, Variable))
            elif _is_wanted(member):
                yield from self._declarations(member)

    def _instance_members(
        self, handle: cindex.Type, type: Type, methods: list[Cursor], pattern: Cursor
    ) -> Iterator[Declaration]:
        """Clang shows only the methods and fields of an instance. The rest is named by its template."""
        for method in filter(_is_wanted, methods):
            if libclang.kind(method) in FUNCTIONS and not libclang.is_null(
                lib.clang_getSpecializedCursorTemplate(method)
            ):
                yield self.functions.read(method)
        yield from (replace(field, scope=type.name) for field in self._instance_fields(handle))
        for member in libclang.children(pattern):
            kind = libclang.kind(member)
            if kind == _FRIEND:
                for friend in (c for c in libclang.children(member) if libclang.kind(c) in FUNCTIONS):
                    yield Other(**self.functions.place(friend, scope=type.name), what="friend of a template")
            elif access(member) != "public":
                continue
            elif kind == FUNCTION_TEMPLATE:
                yield replace(self.functions.read(member), scope=type.name)
            elif kind == _VARIABLE:
                yield Other(**self.functions.place(member, scope=type.name), what="static of a template")
            elif kind == _ENUM:
                enum = replace(self.enum(member), scope=type.name)
                names = [enum.name] if enum.type else [name for name, _ in enum.values]
                what = "enum of a template" if enum.type else "static of a template"
                yield from (
                    Other(name=n, scope=type.name, header=enum.header, line=enum.line, what=what) for n in names
                )

    def _instance_fields(self, handle: cindex.Type) -> Iterator[Variable]:
        for field in libclang.fields(handle):
            field_type = lib.clang_getCursorType(field)
            if access(field) != "public" or _is_padding(field):
                continue
            if lib.clang_Cursor_isAnonymousRecordDecl(lib.clang_getTypeDeclaration(field_type)):
                yield from (replace(inner, offset=-1) for inner in self._instance_fields(field_type))
            else:
                yield self._variable(field)

    def _protected_fields(self, handle: cindex.Type, type: Type) -> Iterator[Variable]:
        fields = (field for field in libclang.fields(handle) if access(field) == "protected" and libclang.name(field))
        return (replace(self._variable(field), scope=type.name) for field in fields)

    def _variable(self, cursor: Cursor) -> Variable:
        type = self.types.read(lib.clang_getCursorType(cursor))
        place = self.functions.place(cursor)
        if libclang.kind(cursor) == _FIELD:
            return Variable(
                **place,
                type=type,
                field=True,
                bit_width=max(lib.clang_getFieldDeclBitWidth(cursor), 0),
                mutable=bool(lib.clang_CXXField_isMutable(cursor)),
                in_union=libclang.kind(lib.clang_getCursorSemanticParent(cursor)) == CursorKind.UNION_DECL.value,
                offset=lib.clang_Cursor_getOffsetOfField(cursor) // 8,
                initializer=_field_initializer(cursor),
                written=as_written(type, lib.clang_getCursorType(cursor)),
                callback_names=callback_names(cursor, type),
            )
        has_initializer = libclang.initializer(cursor) is not None
        symbol = "" if has_initializer or is_defined(cursor) else libclang.text(lib.clang_Cursor_getMangling(cursor))
        return Variable(**place, type=type, has_initializer=has_initializer, symbol=symbol)


def _own_name(cursor: Cursor, type: Type) -> str:
    if type.template or type.declared is None:
        return libclang.name(cursor)
    own = type.declared.path.rpartition("::")[2]
    return f"{own}_type" if type.keyword == "decltype" else own


def _field_initializer(field: Cursor) -> str:
    if not any(libclang.is_expression(child) for child in libclang.children(field)):
        return ""
    found = re.search(r" = (.*)| (\{.*\})$", libclang.printed(field))
    return found[1] or found[2] if found else ""


def _is_padding(field: Cursor) -> bool:
    return libclang.kind(field) == _FIELD and bool(lib.clang_Cursor_isBitField(field)) and not libclang.name(field)


def _introduces_type(alias: Cursor) -> bool:
    """Say whether a typedef is written with `struct` or `union`, and does not come after that class's definition."""
    if not libclang.text(lib.clang_getTypeSpelling(lib.clang_getTypedefDeclUnderlyingType(alias))).startswith(_TAGS):
        return False
    declaration = lib.clang_getTypeDeclaration(lib.clang_getCanonicalType(lib.clang_getCursorType(alias)))
    if not is_defined(declaration):
        return True
    defined_at = lib.clang_getCursorLocation(lib.clang_getCursorDefinition(declaration))
    return not lib.clang_isBeforeInTranslationUnit(
        defined_at, lib.clang_getRangeStart(lib.clang_getCursorExtent(alias))
    )


def _is_public(cursor: Cursor) -> bool:
    parent = lib.clang_getCursorSemanticParent(cursor)
    return libclang.kind(parent) not in RECORDS or (access(cursor) == "public" and _is_public(parent))


def _is_wanted(member: Cursor) -> bool:
    is_constructor = libclang.kind(member) == CursorKind.CONSTRUCTOR.value
    return access(member) == "public" or is_constructor or bool(lib.clang_CXXMethod_isVirtual(member))


def _class_pattern(cursor: Cursor) -> Cursor | None:
    """Return the template that a class was instantiated from, unless the class is written out."""
    pattern = lib.clang_getSpecializedCursorTemplate(cursor)
    if libclang.is_null(pattern):
        return None
    is_written_out = any(
        libclang.kind(child) < CursorKind.OBJC_SUPER_CLASS_REF.value for child in libclang.children(cursor)
    )
    if is_written_out:
        return None
    return lib.clang_getCursorDefinition(pattern) if is_defined(pattern) else pattern
