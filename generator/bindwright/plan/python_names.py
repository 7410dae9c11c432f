"""Makes Python names of C++ ones."""

import keyword
import re
import unicodedata

from bindwright.cpp_text import LITERAL
from bindwright.vocabulary import HANDLE_KEY, MEMORY_KEY, OWN_KEY, ROOT_KEY, Builtin

_WORD_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ARGUMENT_WORD = re.compile(rf"{LITERAL}|-(?=\d)|\w+(?![\w:])")
_RESERVED_KEYS = {OWN_KEY, HANDLE_KEY, MEMORY_KEY, *(builtin.key for builtin in Builtin)}


def python_name(name: str, *, snake_case: bool | None = False) -> str:
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name)
    if snake_case:
        name = _WORD_BOUNDARY.sub("_", name).lower()
    name = name.replace("$", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def with_arguments(name: str, arguments: str) -> str:
    """Return `Box_int_Item` for `Box` and `<int, ns::Item>`."""
    return "_".join([name, *map(_as_word, _ARGUMENT_WORD.findall(arguments))])


def _as_word(token: str) -> str:
    if token == "-":
        return "minus"
    if token[0] not in "'\"":
        return token
    characters = re.sub(r"\\(\W)", r"\1", token[1:-1])
    return re.sub(r"\W", lambda found: f"x{ord(found[0]):02X}", characters.removeprefix("\\"))


def key_in(scope: str, name: str) -> str:
    """Return the key of a name in a module or class. A dot comes before one that the runtime has a use for."""
    if scope != ROOT_KEY:
        return f"{scope}.{name}"
    return f".{name}" if name in _RESERVED_KEYS else name


def split_key(key: str) -> tuple[str, str]:
    """Return the key of the scope, and the name in it."""
    scope, _, name = key.rpartition(".")
    return scope or ROOT_KEY, name
