"""The symbols of a class that only its library can supply."""

from clang.cindex import Cursor, CursorKind

from bindwright.parse import libclang
from bindwright.parse.functions import is_defined
from bindwright.parse.libclang import lib


def is_key_function(method: Cursor) -> bool:
    is_virtual = lib.clang_CXXMethod_isVirtual(method) and not lib.clang_CXXMethod_isPureVirtual(method)
    is_trivial = lib.clang_CXXMethod_isDefaulted(method) or lib.clang_CXXMethod_isDeleted(method)
    return bool(is_virtual and not is_trivial and not is_defined(method))


def mangled_name(cursor: Cursor) -> str:
    names = []
    while libclang.kind(cursor) != CursorKind.TRANSLATION_UNIT.value:
        if name := libclang.name(cursor):
            names.append(f"{len(name.encode())}{name}")
        cursor = lib.clang_getCursorSemanticParent(cursor)
    return names[0] if len(names) == 1 else f"N{''.join(reversed(names))}E"


def destructor_symbol(destructor: Cursor) -> str:
    is_linked = not (
        is_defined(destructor)
        or lib.clang_CXXMethod_isDefaulted(destructor)
        or lib.clang_CXXMethod_isVirtual(destructor)
    )
    return libclang.text(lib.clang_Cursor_getMangling(destructor)) if is_linked else ""
