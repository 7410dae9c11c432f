"""Tells the macros that may be constants from the rest."""

import re

from clang.cindex import Cursor

from bindwright.parse import libclang
from bindwright.parse.files import Headers
from bindwright.parse.libclang import lib

_LITERAL_TEXT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|/\*.*?(?:\*/|$)""")
_NOT_AN_EXPRESSION = re.compile(r"[;{}#]|\b(?:__attribute__|__declspec|_Pragma|__(?:FILE|LINE|COUNTER)__)")


def is_expression(cursor: Cursor, headers: Headers) -> bool:
    if libclang.is_function_macro(cursor):
        return False
    _, first = libclang.position(lib.clang_getCursorLocation(cursor))
    handle, last = libclang.position(lib.clang_getRangeEnd(lib.clang_getCursorExtent(cursor)))
    source = " ".join(line.rstrip("\\") for line in headers.at(handle).lines[first - 1 : last])
    body = source.partition("define")[2].strip()[len(libclang.name(cursor)) :]
    body = _LITERAL_TEXT.sub(lambda found: "" if found[0].startswith("/") else "0", body).strip()
    is_balanced = body.count("(") == body.count(")") and body.count("[") == body.count("]")
    return bool(body) and is_balanced and not _NOT_AN_EXPRESSION.search(body)
