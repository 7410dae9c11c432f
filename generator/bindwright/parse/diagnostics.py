"""Traces clang's errors to the lines that caused them."""

import os
from pathlib import Path
from typing import NamedTuple

from clang import cindex

from bindwright.errors import BindwrightError
from bindwright.parse import libclang
from bindwright.parse.libclang import lib


class Trial(NamedTuple):
    failures: dict[int, str]  # the first error of each line
    in_headers: list[str]  # the errors that were found inside a header


def _errors(unit: cindex.TranslationUnit) -> list[cindex.Diagnostic]:
    return [found for found in unit.diagnostics if found.severity >= cindex.Diagnostic.Error]


def _message(diagnostic: cindex.Diagnostic) -> str:
    return libclang.text(lib.clang_getDiagnosticSpelling(diagnostic))


def failed_lines(unit: cindex.TranslationUnit) -> Trial:
    failures: dict[int, str] = {}
    in_headers, source = [], unit.spelling
    for error in _errors(unit):
        notes = [note for note in error.children if not _message(note).startswith("in file included from")]
        places = [libclang.position(found.location) for found in (error, *notes)]
        lines = [line for handle, line in places if libclang.file_name(handle) == source]
        if libclang.file_name(places[0][0]) != source:
            in_headers.append(_message(error))
        if lines:
            failures.setdefault(lines[0] - 2, _message(error))
    return Trial(failures, in_headers)


def is_cut_short(unit: cindex.TranslationUnit) -> bool:
    return any(error.severity == cindex.Diagnostic.Fatal for error in _errors(unit))


def first_error(unit: cindex.TranslationUnit, umbrella: Path) -> BindwrightError | None:
    for error in _errors(unit):
        handle, line = libclang.position(error.location)
        path, message = libclang.file_name(handle), _message(error)
        cure = "Fix the header, or pass the -D, -I and --std that it is compiled with."
        if "file not found" in message:
            cure = "Add the folder that has it with -I, or name its library with --pkg-config."
        return BindwrightError(
            message, cure, f"{os.path.normpath(path)}:{line}" if path not in ("", str(umbrella)) else ""
        )
    return None
