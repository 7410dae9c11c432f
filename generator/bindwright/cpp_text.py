"""Reads the C++ text that people write in rules and that clang prints, with its literals left whole."""

import re
from collections.abc import Callable, Iterator

LITERAL = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
PRIVATE_FIELD = re.compile(rf"\bbwrt_field\(((?:{LITERAL}|[^()]|\([^()]*\))+)\)")
_PUNCTUATION = re.compile(rf"{LITERAL}|->|[<>(){{}}\[\],]")
# The first word of a name. A literal's prefix, such as the L of L'x', is none.
_LEADING_WORD = re.compile(rf"(?:u8|[LuU])?(?:{LITERAL})|(?<![\w.])(?<!::)(?<!->)[^\W\d]\w*")
_KEYWORDS = frozenset(
    """auto bool char char8_t char16_t char32_t class const decltype double enum false float int long noexcept nullptr
    short signed sizeof struct template true typename union unsigned void volatile wchar_t""".split()  # noqa: SIM905
)


def _punctuation(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each bracket and comma, with where it is and how many brackets are around it."""
    depth = 0
    for found in _PUNCTUATION.finditer(text):
        mark = found[0]
        if mark in (">", ")", "}", "]"):
            depth -= 1
        yield mark, found.start(), depth
        if mark in ("<", "(", "{", "["):
            depth += 1


def split_arguments(text: str) -> list[str]:
    """Split at the commas that are outside all brackets and literals."""
    commas = [at for mark, at, depth in _punctuation(text) if mark == "," and not depth]
    parts = (text[start + 1 : end].strip() for start, end in zip([-1, *commas], [*commas, len(text)], strict=True))
    return [part for part in parts if part]


def last_arguments(name: str) -> list[str]:
    """Return `B<C>` and `D` for `X<A>::Y<B<C>, D>`."""
    openings = [at for mark, at, depth in _punctuation(name) if mark == "<" and not depth]
    return split_arguments(name[openings[-1] + 1 : -1]) if openings and name.endswith(">") else []


def replace_names(text: str, replacement: Callable[[str], str]) -> str:
    """Replace the first word of each name: `a` in `a::b.c`."""
    return _LEADING_WORD.sub(lambda found: replacement(found[0]) if found[0].isidentifier() else found[0], text)


def from_global_scope(text: str) -> str:
    """Put `::` before each name in text whose names are otherwise complete, as clang's are."""

    def qualified(word: str) -> str:
        belongs_to_compiler = word in _KEYWORDS or word.startswith(("__", "_Complex", "_Float", "_BitInt", "_Atomic"))
        return word if belongs_to_compiler else f"::{word}"

    return replace_names(text, qualified)


def mentions(text: str, name: str) -> bool:
    """Say whether C++ text uses a variable of this name."""
    return name in text and name in _LEADING_WORD.findall(text)


def ends_in_comment(text: str) -> bool:
    return "//" in text and "//" in re.sub(LITERAL, "", text.rpartition("\n")[2])


def cpp_string(text: str) -> str:
    """Return a literal that holds the text, whatever is in it."""
    if text.isascii() and not re.search(r'["\\?\0-\37]', text):
        return f'"{text}"'
    escaped = (chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in text.encode())
    return f'"{"".join(escaped)}"'
