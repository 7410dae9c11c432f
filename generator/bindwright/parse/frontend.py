"""Parses the headers once, then answers the planner's questions against that saved parse."""

import os
import threading
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

from clang import cindex
from clang.cindex import Cursor

from bindwright import resources
from bindwright.errors import BindwrightError
from bindwright.fingerprints import digest
from bindwright.model import Enum, Function, Record, Type, Unit
from bindwright.parse import libclang
from bindwright.parse.declarations import DeclarationReader
from bindwright.parse.diagnostics import Trial, failed_lines, first_error, is_cut_short
from bindwright.parse.files import Headers
from bindwright.parse.functions import FUNCTIONS
from bindwright.parse.libclang import lib
from bindwright.parse.trials import find_errors
from bindwright.remembering import remembered
from bindwright.spelling import spell

Answer = TypeVar("Answer")

_PREPROCESSING_RECORD, _FOR_SERIALIZATION, _KEEP_GOING, _ATTRIBUTED_TYPES = 0x1, 0x10, 0x200, 0x1000
_FLAGS = (
    "-w",
    "-ferror-limit=0",
    "-ftemplate-backtrace-limit=0",
    "-fno-spell-checking",
    "-fparse-all-comments",
    "-fretain-comments-from-system-headers",
    "-fsized-deallocation",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-invalid-offsetof",
    "-Wno-dynamic-exception-spec",
    "-Wno-missing-template-arg-list-after-template-kw",
)
_CALLS = libclang.kinds("CALL_EXPR", "DECL_REF_EXPR", "MEMBER_REF_EXPR")
_QUESTION = "bw_question_"


class Frontend:
    """Implements `bindwright.model.Compiler`."""

    def __init__(
        self, arguments: Sequence[str], headers: Headers, scratch: Path, state_of: Callable[[Sequence[str]], str]
    ) -> None:
        """`state_of` gives text that changes with some files, and with all that they may include."""
        self._state_of = state_of
        self._identity = ""  # of all that an answer depends on, besides its question
        self.arguments = [*arguments, *_FLAGS]
        self.headers = headers
        self._scratch = scratch
        self.reader = DeclarationReader(headers)
        self._index = cindex.Index.create(excludeDecls=True)
        self._complete: set[str] = set()
        self.prerequisites: dict[Type, None] = {}
        self.thrown = self.reader.functions.thrown
        self._units: list[cindex.TranslationUnit] = []  # the reader's handles point into these

    def read(self, umbrella: str, scope: Sequence[str], compiles: Callable[[Path], bool]) -> Unit:
        """Parse `umbrella`. The headers that it includes in quotes are the ones to bind."""
        source = self._scratch / "library.h"
        source.write_text(umbrella, encoding="utf-8")
        unit = self._parse(source, ["-x", "c++-header"], _FOR_SERIALIZATION)
        # Clang is stricter than GCC, above all with templates that nothing instantiates.
        if (error := first_error(unit, source)) and (is_cut_short(unit) or not compiles(source)):
            raise error
        self._units.append(unit)
        includes = []
        outermost = libclang.children(unit.cursor)
        self.reader.types.hiding.start(outermost)
        for cursor in outermost:
            if libclang.kind(cursor) == cindex.CursorKind.INCLUSION_DIRECTIVE.value:
                handle, line = libclang.position(lib.clang_getCursorLocation(cursor))
                included = self.headers.named(cindex.File(lib.clang_getIncludedFile(cursor)).name)
                includes.append((self.headers.at(handle), line, included))
        own = self.headers.named(str(source))
        named = [included for includer, line, included in includes if includer is own and own.is_quoted_include(line)]
        self.headers.choose_scope(named, includes, scope)
        own.in_scope = False
        for ours in (resources.RUNTIME / "include/bindwright").glob("*.h"):
            self.headers.named(str(ours)).in_scope = False
        files = sorted({included.path for _, _, included in includes})
        self._save(unit, files)
        self._identity = digest([*libclang.version_of_reader(), *self.arguments, umbrella, self._state_of(files)])
        declarations = tuple(self.reader.namespace(unit.cursor))
        return Unit(
            umbrella,
            declarations,
            tuple(self.reader.namespace_aliases),
            tuple(files),
            any(header.uses_threads for header in self.headers.in_scope),
            frozenset(self.reader.types.hiding.macros),
        )

    def _save(self, unit: cindex.TranslationUnit, files: list[str]) -> None:
        """Libclang aborts if the disk fills up, so the room is tried first."""
        saved = self._scratch / "library.pch"
        with saved.open("wb") as room:
            os.posix_fallocate(room.fileno(), 0, (1 << 20) + 5 * sum(map(os.path.getsize, files)))
        saved.unlink()
        unit.save(str(saved))

    def records(self, types: Sequence[Type]) -> list[Record]:
        handles = self.reader.types.handles
        # A template instance has members only once something has needed its size.
        lazy = [type for type in types if "<" in type.name and lib.clang_Type_getSizeOf(handles[type.name]) < 0]
        # An iterator of a class often cannot be instantiated before the class is.
        first = {
            p.with_const(False): None
            for type in lazy
            for p in type.parts
            if p.name in self._complete and not p.is_standard
        }
        self.prerequisites |= first
        question = "using {name} = {text}; static_assert(sizeof({name}));"
        completed = self._ask(question, [spell(type.with_const(False)) for type in lazy], _canonical_type)
        self._complete |= {type.name for type, handle in zip(lazy, completed, strict=True) if handle is not None}
        self._complete |= {t.name for t in types if t.template and lib.clang_Type_getSizeOf(handles[t.name]) >= 0}
        handles.update({type.name: handle for type, handle in zip(lazy, completed, strict=True) if handle is not None})
        return [self.reader.record(handles[type.name]) for type in types]

    def layout(self, type: Type) -> list[tuple[str, int, Type]]:
        handle = self.reader.types.handles[type.name]
        if libclang.kind(lib.clang_getTypeDeclaration(handle)) == cindex.CursorKind.UNION_DECL.value:
            return []
        fields = (
            (libclang.name(field), lib.clang_Cursor_getOffsetOfField(field), lib.clang_getCursorType(field))
            for field in libclang.fields(handle)
        )
        return [(name, bits // 8, self.reader.types.read(field)) for name, bits, field in fields if bits >= 0]

    def enum(self, type: Type) -> Enum:
        return self.reader.enum(lib.clang_getTypeDeclaration(self.reader.types.handles[type.name]))

    def types(self, spellings: Sequence[str]) -> list[Type | None]:
        return self._ask("using {name} = {text};", spellings, lambda c: self.reader.types.read(_canonical_type(c)))

    def integers(self, expressions: Sequence[str]) -> list[int | None]:
        def evaluate() -> list[int | None]:
            values = self._ask("constexpr long long {name} = {text};", expressions, libclang.evaluate)
            return [value if isinstance(value, int) else None for value in values]

        return self._remembered("integers", expressions, list[int | None], evaluate) if expressions else []

    def callees(self, expressions: Sequence[str]) -> list[Function | None]:
        return self._ask("using {name} = decltype({text});", expressions, self._callee)

    def all_callees(self, expressions: Sequence[str]) -> list[list[Function] | None]:
        return self._ask("using {name} = decltype({text});", expressions, lambda one: list(self._called_in(one)))

    def errors(self, pieces: Sequence[str], includes: Iterable[str] = (), tied: Container[int] = ()) -> dict[int, str]:
        preamble = [f'#include "{name}"' for name in sorted(includes)]
        source = self._scratch / "preamble.h"
        source.write_text("\n".join(preamble), encoding="utf-8")
        included = self._state_of([str(source)])

        def attempt(chosen: list[str]) -> Trial:
            question = [included, *preamble, *chosen]
            return self._remembered("trials", question, Trial, lambda: self._try(preamble, chosen))

        return find_errors(attempt, pieces, tied)

    def _remembered(self, kind: str, question: Sequence[str], type: type[Answer], ask: Callable[[], Answer]) -> Answer:
        """After a change to a rule, most questions are the same as before."""
        return remembered(kind, [self._identity, *map(spell, self.prerequisites), *question], type, ask)

    def _try(self, preamble: Sequence[str], pieces: Sequence[str]) -> Trial:
        by_line, in_headers = failed_lines(self.probe([*preamble, *pieces]))
        first_lines = list(accumulate((piece.count("\n") + 1 for piece in pieces[:-1]), initial=len(preamble)))
        by_piece: dict[int, str] = {}
        for line, error in by_line.items():
            if line >= len(preamble):
                by_piece.setdefault(bisect_right(first_lines, line) - 1, error)
        return Trial(by_piece, in_headers)

    def _callee(self, question: Cursor) -> Function | None:
        return next(self._called_in(question), None)

    def _called_in(self, question: Cursor) -> Iterator[Function]:
        for node in libclang.descendants(question):
            target = lib.clang_getCursorReferenced(node) if libclang.kind(node) in _CALLS else None
            if target is not None and libclang.kind(target) in FUNCTIONS:
                yield self.reader.functions.read(target)

    def _ask(self, form: str, texts: Sequence[str], answer: Callable[[Cursor], Answer | None]) -> list[Answer | None]:
        answers: list[Answer | None] = [None] * len(texts)
        if not texts:
            return answers
        unit = self.probe([form.format(name=f"{_QUESTION}{index}", text=text) for index, text in enumerate(texts)])
        self._units.append(unit)
        failed, _ = failed_lines(unit)
        for cursor in libclang.children(unit.cursor):
            name = libclang.name(cursor)
            if name.startswith(_QUESTION) and (index := int(name.removeprefix(_QUESTION))) not in failed:
                answers[index] = answer(cursor)
        return answers

    def probe(self, lines: Sequence[str]) -> cindex.TranslationUnit:
        source = self._scratch / f"probe{threading.get_ident()}.cc"
        first = "".join(f"static_assert(sizeof({spell(type)}));" for type in self.prerequisites)
        source.write_text("\n".join([first, *lines, ""]), encoding="utf-8")
        return self._parse(source, ["-include-pch", str(self._scratch / "library.pch")], _KEEP_GOING)

    def _parse(self, source: Path, arguments: list[str], options: int) -> cindex.TranslationUnit:
        try:
            return self._index.parse(
                str(source), arguments + self.arguments, options=options | _PREPROCESSING_RECORD | _ATTRIBUTED_TYPES
            )
        except cindex.TranslationUnitLoadError as error:
            raise BindwrightError(
                "libclang crashed on these headers, or refused the compiler flags",
                "Check --std, -D and CXXFLAGS, then name fewer headers to find the one at fault.",
            ) from error


def _canonical_type(cursor: Cursor) -> cindex.Type:
    return lib.clang_getCanonicalType(lib.clang_getCursorType(cursor))
