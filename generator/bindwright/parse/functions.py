"""Reads functions, their parameters and their default arguments."""

import re
from typing import Any

from clang import cindex
from clang.cindex import Cursor, CursorKind, ExceptionSpecificationKind

from bindwright.cpp_text import replace_names
from bindwright.model import Default, Function, Kind, Parameter, Type
from bindwright.parse import libclang
from bindwright.parse.files import Headers, comment_text
from bindwright.parse.libclang import access, lib
from bindwright.parse.templates import read_template
from bindwright.parse.types import ALIASES, TypeReader
from bindwright.spelling import spell_name

FUNCTION_TEMPLATE = CursorKind.FUNCTION_TEMPLATE.value
_ROLES = {
    CursorKind.FUNCTION_DECL.value: "function",
    CursorKind.CXX_METHOD.value: "method",
    CursorKind.CONSTRUCTOR.value: "constructor",
    CursorKind.CONVERSION_FUNCTION.value: "conversion",
}
FUNCTIONS = frozenset({*_ROLES, FUNCTION_TEMPLATE})
_NAMING = libclang.kinds("DECL_REF_EXPR", "TYPE_REF", "TEMPLATE_REF", "NAMESPACE_REF")
_USES = libclang.kinds("CALL_EXPR")
_THROW = CursorKind.CXX_THROW_EXPR.value
_NOEXCEPT = {ExceptionSpecificationKind.BASIC_NOEXCEPT.value, ExceptionSpecificationKind.DYNAMIC_NONE.value}
_COMPUTED_NOEXCEPT = ExceptionSpecificationKind.COMPUTED_NOEXCEPT.value
_DEPRECATED, _UNAVAILABLE = 1, 2
_DEPRECATION = re.compile(r'deprecated\("((?:\\.|[^"\\])*)"')
_TARGET = re.compile(r'\(\(target\("(?!default)')
_FORMAT = re.compile(r"\bformat\(\w*?(printf|scanf)")
_NULLS = ("nullptr", "__null", "0", "NULL", "0L")
_NON_NULL = re.compile(r"\bnonnull\b(?:\(([\d, ]*)\))?")


class FunctionReader:
    def __init__(self, types: TypeReader, headers: Headers) -> None:
        self._types, self._headers = types, headers
        self.thrown: set[str] = set()
        self.cursors: list[Cursor] = []  # by `Function.handle`
        self._needs: dict[int, frozenset[tuple[str, str]]] = {}

    def place(self, cursor: Cursor, **known: str) -> dict[str, Any]:
        """Return the fields that every declaration has."""
        handle, line = libclang.position(lib.clang_getCursorLocation(cursor))
        header = self._headers.at(handle)
        comment = libclang.text(lib.clang_Cursor_getRawCommentText(cursor))
        doc, deprecated = comment and comment_text(comment), _deprecation(cursor)
        if deprecated is not None and "deprecated" not in doc.lower():
            doc = f"Deprecated{': ' + deprecated if deprecated else '.'}\n\n{doc}".strip()
        return {
            "name": libclang.name(cursor),
            "scope": self._types.scope_of(cursor),
            "header": header.name,
            "line": line,
            "doc": doc,
            "deprecated": deprecated,
            "heading": header.heading(line),
            **known,
        }

    def read(self, cursor: Cursor) -> Function:
        is_template = libclang.kind(cursor) == FUNCTION_TEMPLATE
        role = _ROLES[lib.clang_getTemplateCursorKind(cursor) if is_template else libclang.kind(cursor)]
        place = self.place(cursor)
        pattern = cursor if is_template else _pattern_of(cursor)
        type = lib.clang_getCursorType(cursor)
        result = self._types.read(lib.clang_getCursorResultType(cursor))
        if role == "constructor":
            place["name"] = place["name"].partition("<")[0]
        elif role == "conversion":
            place["name"] = f"operator {result.spelling}"
        attributes = libclang.printed(cursor) if lib.clang_Cursor_hasAttrs(cursor) else ""
        exceptions = lib.clang_getCursorExceptionSpecificationType(cursor)
        is_member = role != "function"
        virtual = is_member and bool(lib.clang_CXXMethod_isVirtual(cursor))
        defaulted = _is_defaulted(cursor)
        is_linked = not (is_template or defaulted or is_defined(cursor) or is_defined(pattern))
        symbol = _symbol(cursor) if is_linked else ""
        self.cursors.append(cursor)
        parameters, format = self._parameters(cursor, pattern, attributes, is_member), _FORMAT.search(attributes)
        header = self._headers.at(libclang.position(lib.clang_getCursorLocation(cursor))[0]) if is_template else None
        return Function(
            **place,
            handle=len(self.cursors) - 1,
            role=role,
            result=result,
            parameters=parameters,
            access=access(cursor) if is_member else "public",
            const=is_member and bool(lib.clang_CXXMethod_isConst(cursor)),
            static=is_member and bool(lib.clang_CXXMethod_isStatic(cursor)),
            virtual=virtual,
            pure=virtual and bool(lib.clang_CXXMethod_isPureVirtual(cursor)),
            final=virtual and re.search(r"\bfinal\b", attributes) is not None,
            deleted=lib.clang_getCursorAvailability(cursor) == _UNAVAILABLE,
            defaulted=defaulted,
            explicit=is_member and bool(lib.clang_CXXMethod_isExplicit(cursor)),
            variadic=bool(lib.clang_isFunctionTypeVariadic(type)),
            noexcept=exceptions in _NOEXCEPT or exceptions == _COMPUTED_NOEXCEPT,
            reference_qualifier="&" * lib.clang_Type_getCXXRefQualifier(type),
            symbol="" if virtual else symbol,
            base_symbol=symbol if virtual else "",
            body_symbols=frozenset() if is_linked or is_template else self._symbols_for(cursor),
            template=read_template(cursor, parameters, header) if header else None,
            is_instance=not is_template and libclang.kind(pattern) == FUNCTION_TEMPLATE,
            format=format[1] if format else "",
            needs_target=not is_linked and _TARGET.search(attributes) is not None,
            written_result=as_written(result, lib.clang_getCursorResultType(cursor)),
        )

    def _symbols_for(self, cursor: Cursor) -> frozenset[tuple[str, str]]:
        """Return the symbols, of those declared in scope, that calling a function needs, and note what it throws.

        The link finds the rest, but only at the cost of compiling again.
        """
        identity = cursor.data[0] or 0
        if identity in self._needs:
            return self._needs[identity]
        found = self._needs[identity] = frozenset[tuple[str, str]]()
        header = self._headers.at(libclang.position(lib.clang_getCursorLocation(cursor))[0])
        if not header.in_scope or _pattern_of(cursor) is not cursor or _is_defaulted(cursor):
            return found
        if is_defined(cursor):
            nodes = libclang.descendants(lib.clang_getCursorDefinition(cursor))
            for throw in (node for node in nodes if node._kind_id == _THROW):
                self.thrown.update(self._types.read(lib.clang_getCursorType(c)).name for c in libclang.children(throw))
            used = (lib.clang_getCursorReferenced(node) for node in nodes if node._kind_id in _USES)
            direct = (one for one in used if one._kind_id in _ROLES and not lib.clang_CXXMethod_isVirtual(one))
            found = found.union(*map(self._symbols_for, direct))
        elif not libclang.name(cursor).startswith("__") and not lib.clang_CXXMethod_isDeleted(cursor):
            found = frozenset({(_symbol(cursor), self._types.qualified_name(cursor))})
        self._needs[identity] = found
        return found

    def _parameters(self, cursor: Cursor, pattern: Cursor, attributes: str, is_member: bool) -> tuple[Parameter, ...]:
        cursors = _parameter_cursors(cursor)
        written = cursors if pattern is cursor else _parameter_cursors(pattern)
        marked = [found or "all" for found in _NON_NULL.findall(attributes.rpartition(" throw")[0] or attributes)]
        first = 2 if is_member and not lib.clang_CXXMethod_isStatic(cursor) else 1
        parameters = []
        for index, parameter in enumerate(cursors):
            clang_type = lib.clang_getCursorType(parameter)
            type = self._types.read(clang_type)
            extent = type.size if type.kind is Kind.ARRAY else 0
            if type.kind is Kind.ARRAY:
                type = type.target.pointer()
            elif type.kind is Kind.FUNCTION:
                type = Type(Kind.POINTER, f"bwrt::Pointer<{type.name}>", parts=(type,))
            own = libclang.printed(parameter) if lib.clang_Cursor_hasAttrs(parameter) else ""
            by_function = any(m == "all" or str(index + first) in m.replace(",", " ").split() for m in marked)
            non_null = type.kind is Kind.POINTER and (by_function or libclang.is_non_null(clang_type))
            default = self._default(written[index], type, pattern is cursor) if index < len(written) else None
            name, spelled = libclang.name(parameter), (as_written(type, clang_type), callback_names(parameter, type))
            is_bound = "lifetimebound" in own
            parameters.append(
                Parameter(name, type.with_const(False), default, extent, non_null, is_bound, index, *spelled)
            )
        return tuple(parameters)

    def _default(self, parameter: Cursor, type: Type, can_evaluate: bool) -> Default | None:
        expression = libclang.initializer(parameter)
        if expression is None:
            return None
        code = libclang.printed(parameter).partition(" = ")[2]
        if type.kind is Kind.POINTER and code in _NULLS:
            return Default("nullptr", True)
        is_number = type.referent.is_number or type.referent.kind is Kind.ENUM
        is_text = type.kind is Kind.POINTER and code.startswith('"') and "\\0" not in code
        if (is_number or is_text) and (can_evaluate or re.fullmatch(r"[-\d.]+|true|false", code)):
            value = libclang.evaluate(parameter)
            if value is not None and (can_evaluate or isinstance(value, float) == (type.kind is Kind.FLOAT)):
                return Default(code, True, value)
        names = {}
        for node in (expression, *libclang.descendants(expression)):
            if libclang.kind(node) in _NAMING:
                target = lib.clang_getCursorReferenced(node)
                names[libclang.name(target)] = spell_name(self._types.name_of(target))
        return Default(replace_names(code, lambda word: names.get(word, word)))


def _is_defaulted(cursor: Cursor) -> bool:
    """Libclang says so only of a member, and a comparison may be a defaulted friend."""
    if libclang.kind(cursor) == CursorKind.FUNCTION_DECL.value and libclang.name(cursor).startswith("operator"):
        return libclang.printed(cursor).endswith("= default")
    return bool(lib.clang_CXXMethod_isDefaulted(cursor))


def _symbol(cursor: Cursor) -> str:
    return libclang.text(lib.clang_Cursor_getMangling(cursor)).lstrip("\x01")


def is_defined(cursor: Cursor) -> bool:
    return not libclang.is_null(lib.clang_getCursorDefinition(cursor))


def _pattern_of(cursor: Cursor) -> Cursor:
    """Return what an instance was made from, which alone has its body and defaults."""
    pattern = lib.clang_getSpecializedCursorTemplate(cursor)
    return cursor if libclang.is_null(pattern) else _pattern_of(pattern)


def _parameter_cursors(cursor: Cursor) -> list[Cursor]:
    count = lib.clang_Cursor_getNumArguments(cursor)
    if count >= 0:
        return [lib.clang_Cursor_getArgument(cursor, index) for index in range(count)]
    found = [child for child in libclang.children(cursor) if libclang.kind(child) == CursorKind.PARM_DECL.value]
    count = lib.clang_getNumArgTypes(lib.clang_getCursorType(cursor))
    return found[len(found) - count :]


def as_written(type: Type, written: cindex.Type) -> str:
    """Only a typedef tells bytes that are text from other bytes."""
    target = type
    while target.kind is Kind.POINTER:
        target = target.target
    is_to_bytes = target is not type and target.kind is Kind.INT and target.size == 1
    return libclang.text(lib.clang_getTypeSpelling(written)) if is_to_bytes else ""


def callback_names(cursor: Cursor, type: Type) -> tuple[str, ...]:
    """Return the names of a function pointer's own parameters, which may be several typedefs away."""
    count = len(type.target.parts) - 1 if type.is_function_pointer else 0
    children = libclang.children(cursor) if count else []
    names = [libclang.name(child) for child in children if libclang.kind(child) == CursorKind.PARM_DECL.value]
    if len(names) >= count:
        return tuple(names[len(names) - count :])
    named = (lib.clang_getCursorReferenced(c) for c in children if libclang.kind(c) == CursorKind.TYPE_REF.value)
    alias = next((one for one in named if libclang.kind(one) in ALIASES), None)
    return () if alias is None else callback_names(alias, type)


def _deprecation(cursor: Cursor) -> str | None:
    if lib.clang_getCursorAvailability(cursor) != _DEPRECATED:
        return None
    found = _DEPRECATION.search(libclang.printed(cursor))
    return (found and found[1]) or ""
