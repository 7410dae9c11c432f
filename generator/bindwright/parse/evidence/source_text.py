"""Where is a cursor, and how is it written? Libclang leaves a few things that we need out of its tree."""

import ctypes
from pathlib import Path

from clang import cindex
from clang.cindex import Cursor

from bindwright.evidence import Site
from bindwright.parse import libclang
from bindwright.parse.libclang import lib


def site_of(cursor: Cursor) -> Site:
    handle, line = libclang.position(lib.clang_getCursorLocation(cursor))
    return Site(libclang.file_name(handle), line)


def line_of(cursor: Cursor) -> int:
    line = ctypes.c_uint()
    lib.clang_getExpansionLocation(lib.clang_getCursorLocation(cursor), None, line, None, None)
    return line.value


def file_and_offset(location: cindex.SourceLocation) -> tuple[int, int]:
    """Return the file's handle and the offset in bytes, at the use of any macro."""
    file, offset = ctypes.c_void_p(), ctypes.c_uint()
    lib.clang_getExpansionLocation(location, file, None, None, offset)
    return file.value or 0, offset.value


def last_character(cursor: Cursor) -> str:
    handle, offset = file_and_offset(lib.clang_getRangeEnd(lib.clang_getCursorExtent(cursor)))
    if not handle or not offset:
        return ""
    with Path(libclang.file_name(handle)).open("rb") as file:
        file.seek(offset - 1)
        return file.read(1).decode("latin-1")
