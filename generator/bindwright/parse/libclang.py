"""Direct calls into libclang. cindex's own wrappers check for null on every call, at thrice the cost."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

from clang import cindex
from clang.cindex import AccessSpecifier, Cursor, CursorKind, Type

from bindwright import resources
from bindwright.errors import BindwrightError
from bindwright.fingerprints import stamp

_CURE = "Unset LIBCLANG_LIBRARY_FILE and LIBCLANG_LIBRARY_PATH, or run `pip install --force-reinstall libclang-ng`."


def _load() -> Any:
    try:
        library = cindex.conf.lib
        library.clang_visitCXXMethods  # noqa: B018 - raises in the old libclang
    except (cindex.LibclangError, AttributeError) as error:
        raise BindwrightError("the libclang that loads is not libclang-ng's", _CURE) from error
    return library


lib = _load()
BUILT_IN_HEADERS = str(cindex.Config.resource_dir)


def version_of_reader() -> list[str]:
    """Return what changes with libclang, and with the code that reads its answers."""
    code = [*resources.PACKAGE.glob("parse/**/*.py"), *resources.PACKAGE.glob("*.py"), Path(cindex.__file__)]
    return [stamp(file) for file in sorted(code)]


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(lib, name)
    function.restype, function.argtypes = result, arguments
    return function


_unqualified = _declare("clang_getUnqualifiedType", Type, Type)
_nullability = _declare("clang_Type_getNullability", ctypes.c_int, Type)
_is_inline_namespace = _declare("clang_Cursor_isInlineNamespace", ctypes.c_uint, Cursor)
_is_invalid = _declare("clang_isInvalidDeclaration", ctypes.c_uint, Cursor)
_initializer = _declare("clang_Cursor_getVarDeclInitializer", Cursor, Cursor)
_evaluate = _declare("clang_Cursor_Evaluate", ctypes.c_void_p, Cursor)
_result_kind = _declare("clang_EvalResult_getKind", ctypes.c_int, ctypes.c_void_p)
_result_is_unsigned = _declare("clang_EvalResult_isUnsignedInt", ctypes.c_uint, ctypes.c_void_p)
_result_signed = _declare("clang_EvalResult_getAsLongLong", ctypes.c_longlong, ctypes.c_void_p)
_result_unsigned = _declare("clang_EvalResult_getAsUnsigned", ctypes.c_ulonglong, ctypes.c_void_p)
_result_double = _declare("clang_EvalResult_getAsDouble", ctypes.c_double, ctypes.c_void_p)
_result_text = _declare("clang_EvalResult_getAsStr", ctypes.c_char_p, ctypes.c_void_p)
_dispose_result = _declare("clang_EvalResult_dispose", None, ctypes.c_void_p)
_c_string = ctypes.CFUNCTYPE(ctypes.c_char_p, cindex._CXString)(("clang_getCString", lib))
_UINT = ctypes.POINTER(ctypes.c_uint)
_expansion = _declare(
    "clang_getExpansionLocation",
    None,
    cindex.SourceLocation,
    ctypes.POINTER(ctypes.c_void_p),
    _UINT,
    _UINT,
    _UINT,
)
_file_name = ctypes.CFUNCTYPE(cindex._CXString, ctypes.c_void_p)(("clang_getFileName", lib))
_INT_RESULT, _FLOAT_RESULT, _STRING_RESULT = 1, 2, 4
_ACCESS = {AccessSpecifier.PROTECTED.value: "protected", AccessSpecifier.PRIVATE.value: "private"}
_INVALID_FILE = CursorKind.INVALID_FILE.value


def text(string: Any) -> str:
    """Decode a CXString. Comments come in any encoding, and Latin-1 is the usual other one."""
    raw: bytes = _c_string(string) or b""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def kinds(*names: str) -> frozenset[int]:
    return frozenset(getattr(CursorKind, name).value for name in names)


def kind(cursor: Cursor) -> int:
    return int(cursor._kind_id)


def access(cursor: Cursor) -> str:
    return _ACCESS.get(lib.clang_getCXXAccessSpecifier(cursor), "public")


def is_null(cursor: Cursor) -> bool:
    return bool(_INVALID_FILE <= cursor._kind_id <= _INVALID_FILE + 3)


def is_expression(cursor: Cursor) -> bool:
    return bool(CursorKind.UNEXPOSED_EXPR.value <= cursor._kind_id < CursorKind.UNEXPOSED_STMT.value)


def name(cursor: Cursor) -> str:
    return text(lib.clang_getCursorSpelling(cursor))


def _collect(child: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    found.append(child)
    return 1


def _collect_deeply(child: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    found.append(child)
    return 2


_CHILDREN = cindex.cursor_visit_callback(_collect)
_DESCENDANTS = cindex.cursor_visit_callback(_collect_deeply)
_MEMBERS = cindex.fields_visit_callback(lambda member, found: found.append(member) or 1)


def _visit(visit: Callable[..., int], subject: Any, visitor: Any) -> list[Cursor]:
    found: list[Cursor] = []
    visit(subject, visitor, found)
    return found


def children(cursor: Cursor) -> list[Cursor]:
    return _visit(lib.clang_visitChildren, cursor, _CHILDREN)


def descendants(cursor: Cursor) -> list[Cursor]:
    return _visit(lib.clang_visitChildren, cursor, _DESCENDANTS)


# These three also see into template instances, which have no children.
def fields(type: Type) -> list[Cursor]:
    return _visit(lib.clang_Type_visitFields, type, _MEMBERS)


def methods(type: Type) -> list[Cursor]:
    return _visit(lib.clang_visitCXXMethods, type, _MEMBERS)


def bases(type: Type) -> list[Cursor]:
    return _visit(lib.clang_visitCXXBaseClasses, type, _MEMBERS)


def overloads(reference: Cursor) -> list[Cursor]:
    """Return what a using-declaration names."""
    target = lib.clang_getCursorReferenced(reference)
    count = lib.clang_getNumOverloadedDecls(target)
    return [lib.clang_getOverloadedDecl(target, index) for index in range(count)]


def position(location: Any) -> tuple[int, int]:
    """Return the file's handle and the line, at the use of any macro."""
    file, line = ctypes.c_void_p(), ctypes.c_uint()
    _expansion(location, file, line, None, None)
    return file.value or 0, line.value


def file_name(handle: int) -> str:
    return text(_file_name(handle)) if handle else ""


def unqualified(type: Type) -> Type:
    return _unqualified(type)


def is_non_null(type: Type) -> bool:
    return bool(_nullability(type) == 0)


def is_inline_namespace(cursor: Cursor) -> bool:
    return bool(_is_inline_namespace(cursor))


def is_invalid(cursor: Cursor) -> bool:
    return bool(_is_invalid(cursor))


def initializer(variable: Cursor) -> Cursor | None:
    found = _initializer(variable)
    return None if is_null(found) else found


def evaluate(cursor: Cursor) -> int | float | str | None:
    result = _evaluate(cursor)
    if not result:
        return None
    found = _result_kind(result)
    value: int | float | str | None = None
    if found == _INT_RESULT:
        value = _result_unsigned(result) if _result_is_unsigned(result) else _result_signed(result)
    elif found == _FLOAT_RESULT:
        value = _result_double(result)
    elif found == _STRING_RESULT:
        value = _result_text(result).decode(errors="surrogateescape")
    _dispose_result(result)
    return value


def printed(cursor: Cursor) -> str:
    """Return a declaration as clang prints it: macros expanded, and no body."""
    policy = lib.clang_getCursorPrintingPolicy(cursor)
    handle = cindex.PrintingPolicy(policy)
    handle.set_property(cindex.PrintingPolicyProperty.TerseOutput, 1)
    return text(lib.clang_getCursorPrettyPrinted(cursor, handle))
