"""Which bodies does a source file define? Parsing one takes seconds, so the answer is kept in the cache."""

import ctypes
import os
import pickle
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile

from clang import cindex
from clang.cindex import Cursor
from msgspec import Struct

from bindwright import resources
from bindwright.evidence import Body
from bindwright.fingerprints import digest, stamp
from bindwright.parse import libclang
from bindwright.parse.diagnostics import first_error
from bindwright.parse.evidence.bodies import read_body
from bindwright.parse.evidence.callees import CALLABLE, Callees
from bindwright.parse.evidence.fields import FieldReader
from bindwright.parse.libclang import lib
from bindwright.parse.types import TypeReader

_SCOPES = libclang.kinds("NAMESPACE", "LINKAGE_SPEC", "UNEXPOSED_DECL")
_is_inline = ctypes.CFUNCTYPE(ctypes.c_uint, Cursor)(("clang_Cursor_isFunctionInlined", lib))


class SourceFile(Struct, frozen=True):
    bodies: dict[str, Body]  # by key
    stamps: dict[str, str]  # of the file, and of each that it includes
    problem: str = ""  # why it shows nothing


def read_source(path: Path, arguments: Sequence[str]) -> SourceFile:
    if path.suffix == ".c":
        arguments = [*(word for word in arguments if not word.startswith("-std=")), "-x", "c"]
    cached = resources.cache_folder() / "bodies" / digest([path, *arguments, *libclang.version_of_reader()])
    try:
        found = pickle.loads(cached.read_bytes())
        if isinstance(found, SourceFile) and all(stamp(file) == was for file, was in found.stamps.items()):
            return found
    except (OSError, EOFError, pickle.UnpicklingError):
        pass
    found = _parse(path, arguments)
    if not found.problem:
        _save(found, cached)
    return found


def _save(source: SourceFile, cached: Path) -> None:
    try:
        data = pickle.dumps(source)
    except RecursionError:  # a very long chain of `else if`, which can be read again next time
        return
    cached.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=cached.parent, delete=False) as file:
        file.write(data)
    os.replace(file.name, cached)


def _parse(path: Path, arguments: Sequence[str]) -> SourceFile:
    stamps = {str(path): stamp(path)}
    try:
        unit = cindex.Index.create().parse(str(path), arguments)
    except cindex.TranslationUnitLoadError:
        return SourceFile({}, stamps, "libclang cannot read it")
    stamps |= {name: stamp(name) for name in {found.include.name for found in unit.get_includes()}}
    # Clang drops a statement that has an error, and what is left would seem to store and free less than it does.
    if error := first_error(unit, Path()):
        return SourceFile({}, stamps, error.cause)
    types = TypeReader()
    types.hiding.start([])  # no type of a source file is ever spelled
    callees = Callees(FieldReader(types))
    _note_definitions(unit.cursor, callees)
    bodies: dict[str, Body | None] = {}
    # Reading a body meets more definitions: those of the private headers and the templates that it calls.
    while waiting := sorted({*callees.definitions, *callees.fields.destructors} - bodies.keys()):
        for key in waiting:
            definition = callees.definition(key)
            bodies[key] = None if definition is None else read_body(definition, callees)
    return SourceFile({key: body for key, body in bodies.items() if body}, stamps)


def _note_definitions(scope: Cursor, callees: Callees) -> None:
    for cursor in libclang.children(scope):
        kind = libclang.kind(cursor)
        if kind in _SCOPES and not lib.clang_Location_isInSystemHeader(lib.clang_getCursorLocation(cursor)):
            _note_definitions(cursor, callees)
        elif kind in CALLABLE and lib.clang_isCursorDefinition(cursor) and _is_for_the_linker(cursor):
            callees.note(cursor)


def _is_for_the_linker(definition: Cursor) -> bool:
    """Say whether other files call it. An inline or static function matters only if one of those calls it."""
    return not _is_inline(definition) and lib.clang_getCursorLinkage(definition) == cindex.LinkageKind.EXTERNAL.value
