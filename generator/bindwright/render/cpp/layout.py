"""Indents and folds generated C++, so that a template can be indented by its own logic instead."""

import re
from collections.abc import Iterator

from bindwright.cpp_text import LITERAL

WIDTH = 140
_INDENT, _CONTINUATION = "  ", "    "
_LEAST_BEFORE_A_BREAK = 24  # a break any earlier would gain nothing
_TOKEN = re.compile(rf"{LITERAL}|//.*|, | = | && | \|\| | \? |->|[(){{}}<>]")
_STEPS = {"(": 1, "{": 1, "<": 1, ")": -1, "}": -1, ">": -1}
_BREAKS = frozenset({", ", " = ", " && ", " || ", " ? ", "("})


def lay_out(code: str, depth: int = 0) -> str:
    """Put each line at the depth that the braces around it give, and drop the empty ones."""
    lines: list[str] = []
    for line in filter(None, map(str.strip, code.split("\n"))):
        if line[0] == "}":
            depth -= 1
        indented = _INDENT * depth + line
        if len(indented) <= WIDTH:
            lines.append(indented)
        else:
            lines += _folded(line, _INDENT * depth)
        if line[-1] == "{":
            depth += 1
    return "\n".join(lines)


def _folded(line: str, indent: str) -> Iterator[str]:
    # A break would change the meaning of a directive or a raw string.
    can_break = not line.startswith("#") and 'R"' not in line
    margin = indent
    while can_break and len(margin) + len(line) > WIDTH and (parts := _split(line, WIDTH - len(margin))):
        first, line = parts
        yield margin + first
        margin = indent + _CONTINUATION
    yield margin + line


def _split(line: str, room: int) -> tuple[str, str] | None:
    """Break as late as there is room for, among the places that have the fewest brackets around them."""
    depth, best, best_depth = 0, 0, len(line)
    for token in _TOKEN.finditer(line):
        text, end = token[0], token.end()
        if end > room and best:
            break
        if end > room and text[0] == '"' and (space := line.rfind(" ", token.start(), room - 1)) > 0:
            return f'{line[: space + 1]}"', f'"{line[space + 1 :]}'
        depth += _STEPS.get(text, 0)
        is_useful = end >= _LEAST_BEFORE_A_BREAK and line[end : end + 1] not in ("", ")")
        if text in _BREAKS and is_useful and depth <= best_depth:
            best, best_depth = end, depth
    return (line[:best].rstrip(), line[best:]) if best else None
