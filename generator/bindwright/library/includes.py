"""What headers say in their own text, before any compiler reads them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

_NAMED_FILE = re.compile(rb'(?:#[ \t]*include(?:_next)?|__has_include(?:_next)?\s*\()[ \t]*([<"])([^">\n\0]+)[">]')
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)[ \t]*(\w*)(.*)", re.MULTILINE)
_SETTING = re.compile(r"_(GLIBCXX|LIBCPP)_\w+|_FILE_OFFSET_BITS|_TIME_BITS")


def places_looked_in(files: Iterable[str], folders: Sequence[Path], system: Sequence[Path]) -> set[str]:
    """Return every path at which an #include or __has_include of these files, or of theirs, may look.

    A compiler lists only the files that it found. But a new file changes the program too, if it is found sooner.
    Conditions are not evaluated, so the answer holds for any compiler.
    """
    exists = cache(os.path.exists)
    roots = list(dict.fromkeys(map(str, (*folders, *system))))
    system_prefixes = tuple(f"{folder}{os.sep}" for folder in system)
    places: set[str] = set()
    waiting, read = list(files), set()
    while waiting:
        file = os.path.realpath(waiting.pop())
        if file in read or file.startswith(system_prefixes) or not os.path.isfile(file):
            continue
        read.add(file)
        for opening, name in _NAMED_FILE.findall(Path(file).read_bytes()):
            for root in [os.path.dirname(file), *roots] if opening == b'"' else roots:
                place = os.path.join(root, os.fsdecode(name))
                # One missing folder stands for all that would be in it.
                while not exists(os.path.dirname(place)):
                    place = os.path.dirname(place)
                if place not in places and not os.path.isdir(place):
                    places.add(place)
                    waiting.append(place)
    return places


def standard_library_settings(header: Path) -> Iterator[str]:
    """Yield a -D for each macro with which a header configures the standard library, before it includes any of it."""
    text = _COMMENT.sub("", header.read_text(encoding="utf-8-sig", errors="replace"))
    directives = _DIRECTIVE.findall(text)
    # For each open condition, whether it is an include guard or the like: `#ifndef X`, and then `#define X`.
    are_guards: list[bool] = []
    for at, (verb, name, value) in enumerate(directives):
        if verb in ("include", "else", "elif"):
            return
        if verb.startswith("if"):
            are_guards.append(verb == "ifndef" and [d[:2] for d in directives[at + 1 : at + 2]] == [("define", name)])
        elif verb == "endif":
            del are_guards[-1:]
        elif verb == "define" and all(are_guards) and _SETTING.fullmatch(name):
            yield f"-D{name}={value.strip()}"
