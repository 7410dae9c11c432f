"""What do a declaration's attributes promise? They are the strongest evidence after a rule: compilers rely on them.

Clang drops some of GCC's, such as `access`, and headers hide those from it behind `#if`. So we search the declaration
as it is written, with any macro expanded that some branch defines as one of them, as well as how clang prints it.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from clang.cindex import Cursor, TypeKind

from bindwright.evidence import Claim, Of
from bindwright.model import Function, Kind
from bindwright.parse import libclang
from bindwright.parse.evidence.callees import parameters_of
from bindwright.parse.evidence.source_text import file_and_offset
from bindwright.parse.files import Headers
from bindwright.parse.libclang import lib

# Each starts with plain text, which makes searching whole files many times faster than one pattern would.
_DROPPED = [
    re.compile(pattern)
    for pattern in (
        r"access(?:__)?\s*\(",
        r"malloc(?:__)?\s*\(",
        r"ed_by(?:_or_null)?(?:__)?\s*\(",
        r"lifetime_capture_by",
        r"owner\s*<",
        r"_Nullable",
    )
]
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^)]*)\))?((?:.*\\\n)*.*)", re.MULTILINE)
_NOT_CODE = re.compile(r"/\*.*?\*/|//[^\n]*|^[ \t]*#(?:[^\n]*\\\n)*[^\n]*", re.DOTALL | re.MULTILINE)
_UNDERSCORES = re.compile(r"\b__(\w+?)(?:__)?\b")
_END_OF_DECLARATION = re.compile(r"[;{]")

_ACCESS = re.compile(r"\baccess\s*\(\s*(read_only|write_only|read_write|none)\s*,\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)")
_ATTRIBUTES = re.compile(r"attribute\s*\(\s*\(((?:[^()]|\([^()]*\))*)\)|\[\[(.*?)\]\]")
_MALLOC = re.compile(r"\bmalloc\b\s*(?:\(\s*([\w:]+))?")
_FORMAT = re.compile(r"\bformat\s*\(\s*\w+\s*,\s*(\d+)")
_COUNTED = re.compile(r"\b(counted|sized)_by(?:_or_null)?\s*\(\s*(\w+)\s*\)")
_CAPTURED = re.compile(r"\blifetime_capture_by\s*\(([^)]*)\)")
_OWNER = re.compile(r"\bowner\s*<")
_DIRECTIONS = {"read_only": "in", "write_only": "out", "read_write": "inout"}


class AttributeReader:
    def __init__(self, headers: Headers) -> None:
        self._headers = headers
        self._texts: dict[str, str] = {}

    def of_function(self, function: Function, cursor: Cursor) -> Iterator[Claim]:
        if function.role != "function" and _binds_lifetime_to_self(cursor):
            yield Claim("self", "lends", True, "lifetimebound")
        written = self._as_written(cursor)
        own = _plain(libclang.printed(cursor) if lib.clang_Cursor_hasAttrs(cursor) else "") + written
        if own:
            yield from _of_whole(function, own)
        if written and _OWNER.search(libclang.text(lib.clang_getTypeSpelling(lib.clang_getCursorResultType(cursor)))):
            yield Claim("result", "owned", True, "gsl::owner")
        pieces = _parameter_texts(written, function.name) if written else []
        for at, (parameter, declared) in enumerate(zip(function.parameters, parameters_of(cursor), strict=False)):
            if parameter.non_null:
                yield Claim(at, "nullable", False, "nonnull")
            if written or lib.clang_Cursor_hasAttrs(declared):
                text = " ".join([*pieces[at : at + 1], _plain(libclang.printed(declared))])
                yield from _of_parameter(function, at, text)

    def of_field(self, cursor: Cursor) -> Iterator[Claim]:
        if found := _COUNTED.search(self._as_written(cursor)):
            yield Claim("result", "length", f"self.{found[2]}", found[0])
            if found[1] == "sized":
                yield Claim("result", "unit", "bytes", found[0])

    def _as_written(self, cursor: Cursor) -> str:
        """Return the declaration's text if it has an attribute that clang may have dropped."""
        handle, offset = file_and_offset(lib.clang_getCursorLocation(cursor))
        text = self._code_of(self._headers.at(handle).path)
        if not text:
            return ""
        end = _END_OF_DECLARATION.search(text, offset)
        start = max(text.rfind(mark, max(offset - 500, 0), offset) for mark in ";{}") + 1
        declaration = self._expanded(text[max(start, offset - 500) : end.start() if end else None])
        return _plain(declaration) if _has_dropped(declaration) else ""

    def _code_of(self, path: str) -> str:
        """Return a file with all but its code blanked out, or nothing if it has none of those attributes."""
        if path not in self._texts:
            text = Path(path).read_bytes().decode("latin-1") if path else ""
            matters = _has_dropped(text) or any(name in text for name in self._macros)
            self._texts[path] = _NOT_CODE.sub(lambda found: " " * len(found[0]), text) if matters else ""
        return self._texts[path]

    @cached_property
    def _macros(self) -> dict[str, tuple[list[str], str]]:
        """The parameters and text of each macro that stands for such an attribute."""
        found = {}
        for header in sorted(self._headers.in_scope, key=lambda header: header.path):
            code = "\n".join(header.lines)
            for name, parameters, text in _DEFINE.findall(code) if _has_dropped(code) else ():
                if re.search(r"attribute|\[\[|_Nullable", text) and _has_dropped(text):
                    found[name] = (parameters.replace("...", "__VA_ARGS__").replace(",", " ").split(), text)
        return found

    def _expanded(self, text: str) -> str:
        def expand(use: re.Match[str]) -> str:
            parameters, definition = self._macros[use[1]]
            given = dict(zip(parameters, (use[2] or "").split(",", len(parameters) - 1), strict=False))
            return re.sub(r"\w+", lambda word: given.get(word[0], word[0]), definition)

        used = [name for name in self._macros if name in text]
        return re.sub(rf"\b({'|'.join(used)})\b(?:\s*\(([^()]*)\))?", expand, text) if used else text


def _has_dropped(text: str) -> bool:
    return any(pattern.search(text) for pattern in _DROPPED)


def _binds_lifetime_to_self(method: Cursor) -> bool:
    """Written after the parameters, `lifetimebound` is an attribute of the method's type."""
    type = lib.clang_getCursorType(method)
    if type._kind_id == TypeKind.FUNCTIONPROTO.value:
        return False
    return "lifetimebound" in libclang.text(lib.clang_getTypeSpelling(type)).rpartition(")")[2]


def _plain(text: str) -> str:
    return _UNDERSCORES.sub(r"\1", text)


def _parameter_texts(declaration: str, name: str) -> list[str]:
    pieces, depth = [""], 0
    for character in re.split(rf"{re.escape(name)}\s*\(", declaration, maxsplit=1)[-1]:
        depth += (character in "(<[") - (character in ")>]")
        if depth < 0:
            break
        if character == "," and not depth:
            pieces.append("")
        else:
            pieces[-1] += character
    return pieces


def _of_whole(function: Function, text: str) -> Iterator[Claim]:
    first = 1 if function.role == "function" or function.static else 2  # GCC counts from 1, and counts `this`
    positions = range(len(function.parameters))
    for found in _ACCESS.finditer(text):
        at, count = int(found[2]) - first, int(found[3] or 0) - first
        if at in positions and count in positions:
            yield Claim(at, "count", count, found[0])
        elif at in positions and found[1] in _DIRECTIONS:
            yield Claim(at, "direction", _DIRECTIONS[found[1]], found[0])
    for found in _MALLOC.finditer(" ".join(group[0] for group in _ATTRIBUTES.finditer(text))):
        # Without a deallocator it says only that the result is fresh, and not what frees it.
        if found[1] and function.result.kind is Kind.POINTER:
            yield Claim("result", "deleter", found[1].removeprefix("builtin_"), f"malloc({found[1]})")
        yield Claim("result", "lends", False, "malloc")
    if (format := _FORMAT.search(text)) and int(format[1]) - first in positions:
        yield Claim(int(format[1]) - first, "count", False, "format")
        yield Claim(int(format[1]) - first, "nullable", False, "format")


def _of_parameter(function: Function, at: int, text: str) -> Iterator[Claim]:
    names: dict[str, Of] = {parameter.name: index for index, parameter in enumerate(function.parameters)}
    if function.parameters[at].lifetime_bound:
        yield Claim(at, "keep" if function.role == "constructor" else "lends", True, "lifetimebound")
    if "noescape" in text:
        yield from (Claim(at, key, False, "noescape") for key in ("keep", "lends", "may_take"))
    if "_Nullable" in text:
        yield Claim(at, "nullable", True, "_Nullable")
    if found := _CAPTURED.search(text):
        keepers = (word.strip() for word in found[1].split(","))
        yield Claim(at, "keep", True, found[0])
        yield Claim(at, "kept_by", [names.get(k, "self" if k == "this" else "module") for k in keepers], found[0])
    if (found := _COUNTED.search(text)) and found[2] in names:
        yield Claim(at, "count", names[found[2]], found[0])
        if found[1] == "sized":
            yield Claim(at, "unit", "bytes", found[0])
    if _OWNER.search(text):
        target = function.parameters[at].type
        is_output = bool(target.parts) and target.target.kind is Kind.POINTER
        yield Claim(at, "owned" if is_output else "consumed", True, "gsl::owner")
