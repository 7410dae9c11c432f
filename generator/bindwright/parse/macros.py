"""Reads macros, and tells those that may be expressions from the rest."""

import re
from typing import Any

from clang.cindex import Cursor

from bindwright.cpp_text import split_arguments
from bindwright.model import Macro
from bindwright.parse import libclang
from bindwright.parse.files import Headers
from bindwright.parse.libclang import lib

_LITERAL_TEXT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|/\*.*?(?:\*/|$)""")
_NOT_AN_EXPRESSION = re.compile(r"[;{}#]|\b(?:__attribute__|__declspec|_Pragma|__(?:FILE|LINE|COUNTER)__)")


def read_macro(cursor: Cursor, headers: Headers, place: dict[str, Any]) -> Macro:
    _, first = libclang.position(lib.clang_getCursorLocation(cursor))
    handle, last = libclang.position(lib.clang_getRangeEnd(lib.clang_getCursorExtent(cursor)))
    source = " ".join(line.rstrip("\\") for line in headers.at(handle).lines[first - 1 : last])
    body = source.partition("define")[2].strip()[len(libclang.name(cursor)) :]
    body = _LITERAL_TEXT.sub(lambda found: "" if found[0].startswith("/") else "0", body)
    parameters = None
    if body.startswith("("):
        listed, _, body = body[1:].partition(")")
        parameters = tuple(split_arguments(listed))
    is_balanced = body.count("(") == body.count(")") and body.count("[") == body.count("]")
    is_expression = bool(body.strip()) and is_balanced and not _NOT_AN_EXPRESSION.search(body)
    return Macro(**place, is_expression=is_expression, parameters=parameters, body=body.strip())
