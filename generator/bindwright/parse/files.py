"""Which headers are in scope, what they are called, and the comments in them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from bindwright.parse import libclang

_QUOTED_INCLUDE = re.compile(r'\s*#\s*include\s*"')
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)([^/]*)")
_GUARD = re.compile(r"(?:ifndef |if ! ?defined\W+)(\w+)\W* define \1(?:\s+1)?")
_NESTING = {"if": 1, "ifdef": 1, "ifndef": 1, "endif": -1}
_THREAD_INCLUDE = re.compile(r"^\s*#\s*include\s*<(thread|future|pthread\.h|omp\.h)>", re.MULTILINE)
_COMMENT_MARKS = re.compile(r"^\s*(?:/\*[*!]*<?|//[/!]?<?|\*(?!/))? ?|\s*\*+/\s*$")


class Header:
    def __init__(self, path: str, name: str, in_scope: bool) -> None:
        self.path, self.name, self.in_scope = path, name, in_scope
        self.locations = {path}  # its real path, and any symbolic link through which it was included

    @cached_property
    def lines(self) -> list[str]:
        source = Path(self.path).read_bytes() if self.path else b""
        return [line.decode("utf-8-sig", "replace") for line in source.splitlines()]

    @cached_property
    def _headings(self) -> list[str]:
        headings, current = [""], ""
        for line in self.lines:
            if line.lstrip().startswith("//"):
                current = line.strip().lstrip("/").strip()
            headings.append(current)
        return headings

    def heading(self, line: int) -> str:
        return self._headings[line] if line < len(self._headings) else ""

    @cached_property
    def include_guard(self) -> str:
        """Return the macro of an `#ifndef` and `#define` that enclose the whole file."""
        directives = [found for line in self.lines if (found := _DIRECTIVE.match(line)) and found[1] != "pragma"]
        opening = _GUARD.fullmatch(" ".join(f"{found[1]} {found[2].strip()}" for found in directives[:2]))
        depths = accumulate(_NESTING.get(found[1], 0) for found in directives[:-1])
        return opening[1] if opening and all(depths) else ""

    def is_quoted_include(self, line: int) -> bool:
        return _QUOTED_INCLUDE.match(self.lines[line - 1]) is not None

    @property
    def is_umbrella(self) -> bool:
        """Say whether it is only a list of other headers."""
        return all(not line.strip() or line.lstrip().startswith(("#include", "#pragma", "//")) for line in self.lines)

    @property
    def uses_threads(self) -> bool:
        return _THREAD_INCLUDE.search("\n".join(self.lines)) is not None


class Headers:
    def __init__(self, roots: Sequence[Path], system_roots: Sequence[Path]) -> None:
        self._system = {os.path.realpath(root) for root in system_roots}
        folders = {os.path.realpath(root) for root in roots} | self._system
        self._roots = sorted(folders, key=len, reverse=True)
        self._by_path: dict[str, Header] = {}
        self._by_handle: dict[int, Header] = {}

    def at(self, handle: int) -> Header:
        found = self._by_handle.get(handle)
        if found is None:
            found = self._by_handle[handle] = self.named(libclang.file_name(handle))
        return found

    def named(self, path: str) -> Header:
        if path not in self._by_path:
            real = os.path.realpath(path) if os.path.isfile(path) else ""
            root = next((root for root in self._roots if real.startswith(root + os.sep)), None)
            name = real[len(root) + 1 :] if root else os.path.basename(real)
            self._by_path[path] = self._by_path.setdefault(real, Header(real, name, False))
            if os.path.islink(path):
                folder, link = os.path.split(path)
                self._by_path[path].locations.add(os.path.join(os.path.realpath(folder), link))
        return self._by_path[path]

    @property
    def in_scope(self) -> set[Header]:
        return {header for header in self._by_path.values() if header.in_scope}

    def choose_scope(
        self, named: Iterable[Header], includes: Sequence[tuple[Header, int, Header]], globs: Sequence[str]
    ) -> None:
        """`includes` holds (includer, line, included) for every file that was read."""
        waiting = list(named)
        everything = {included for _, _, included in includes}
        if globs:
            umbrellas = [header for header in waiting if header.is_umbrella]
            waiting += [included for includer, _, included in includes if includer in umbrellas]
            expanded = [option for glob in globs for option in _alternatives(glob)]
            waiting += [h for h in everything if any(fnmatchcase(h.name, glob) for glob in expanded)]
        elif folders := _folders_of(waiting, self._system):
            below = tuple(folder + os.sep for folder in folders)
            # A virtual environment beside the headers holds libclang's built-in ones.
            others = (*self._system, os.path.realpath(libclang.BUILT_IN_HEADERS))
            system = tuple(root + os.sep for root in others if (root + os.sep).startswith(below))
            waiting += [
                h for h in everything for at in h.locations if at.startswith(below) and not at.startswith(system)
            ]
        quoted = defaultdict(list)
        for includer, line, included in includes:
            quoted[includer].append((line, included))
        follows_quotes = [not globs and os.path.dirname(header.path) in self._system for header in waiting]
        for header, follows in (walk := list(zip(waiting, follows_quotes, strict=True))):
            header.in_scope = True
            for line, included in quoted.pop(header, ()) if follows else ():
                if header.is_quoted_include(line) or _is_wrapped_by(included, header):
                    walk.append((included, True))


def _is_wrapped_by(included: Header, header: Header) -> bool:
    """As `sound.h` is by `sound.hpp`."""
    return Path(included.path).with_suffix("") == Path(header.path).with_suffix("")


def _folders_of(named: Iterable[Header], system: set[str]) -> set[str]:
    """A header that sits directly in a system folder, like <xapian.h>, may have a folder of its own name."""
    paths = (Path(location) for header in named for location in header.locations)
    return {str(path.with_suffix("") if str(path.parent) in system else path.parent) for path in paths} - system


def _alternatives(glob: str) -> list[str]:
    """Expand `a/{b,c}.h`."""
    found = re.fullmatch(r"(.*?)\{([^{}]*)\}(.*)", glob)
    if not found:
        return [glob]
    return [found[1] + option + rest for option in found[2].split(",") for rest in _alternatives(found[3])]


def comment_text(comment: str) -> str:
    return "\n".join(_COMMENT_MARKS.sub("", line).rstrip() for line in comment.splitlines()).strip()
