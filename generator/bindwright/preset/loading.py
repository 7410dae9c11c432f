"""Finds a target, and folds its preset, those it inherits and the command line into one `Preset`."""

import keyword
import re
import sys
from collections.abc import Sequence
from importlib.machinery import FrozenImporter
from pathlib import Path

from msgspec import Struct

from bindwright import resources
from bindwright.errors import BindwrightError, suggestion
from bindwright.options import Options
from bindwright.preset.reading import line_of, line_of_rule, read_file
from bindwright.preset.schema import Library, Rule, as_list

FILE_NAME = "bindwright.toml"
_STANDARD = re.compile(r"(c|gnu)\+\+(11|14|17|20|23|26|2[abc])")


class PlacedRule(Struct, frozen=True):
    rule: Rule
    where: str  # "folder/bindwright.toml:line"
    inherited: bool


class Preset(Struct, kw_only=True):
    module: str = ""
    version: str = "0.1.0"
    headers: list[str] = []  # each as it is written in an #include
    adapters: list[str] = []
    folders: list[Path] = []  # where those are found
    python: list[Path] = []
    scope: list[str] = []
    roots: list[str] | None = None
    std: str = "c++17"
    defines: list[str] = []
    imports: list[str] = []
    pointer_api: bool = False
    threads: bool | None = None
    libraries: list[tuple[Library, Path]] = []
    rules: list[PlacedRule] = []
    files: list[Path] = []


def presets_in(folder: Path) -> list[str]:
    """Return the presets that make a module. The others exist to be inherited."""
    return sorted(path.parent.name for path in folder.glob(f"*/{FILE_NAME}") if read_file(path)[0].module)


def load(targets: Sequence[str], options: Options) -> Preset:
    preset = Preset()
    path = _find_preset(targets[0], Path()) if len(targets) == 1 else None
    if path:
        _merge(preset, path, ())
    else:
        _add_headers(preset, targets, options)
    preset.module = options.module or preset.module or (Path(targets[0]).stem if not path else "")
    preset.std = options.std or preset.std
    preset.defines += options.defines
    given = Library(
        conda=list(options.conda),
        pkg_config=list(options.pkg_config),
        include_dirs=[str(Path(folder).absolute()) for folder in options.include_dirs],
        lib_dirs=[str(Path(folder).absolute()) for folder in options.lib_dirs],
        link=list(options.libraries),
        sources=[str(Path(source).absolute()) for source in options.sources],
        read=[str(Path(source).absolute()) for source in options.read],
    )
    preset.libraries.append((given, Path.cwd()))
    _validate(preset, str(path or ""))
    return preset


def _add_headers(preset: Preset, targets: Sequence[str], options: Options) -> None:
    can_be_fetched = options.conda or options.pkg_config or options.include_dirs or options.flags
    for target in targets:
        header = Path(target)
        if header.is_file():
            preset.headers.append(str(header.absolute()))
        elif can_be_fetched and not header.is_absolute():
            preset.headers.append(target)
        else:
            bundled = presets_in(resources.HEADERS)
            siblings = [str(path) for path in header.parent.glob("*")] + bundled
            cure = f"Name a header, a {FILE_NAME}, or one of {', '.join(bundled)}."
            raise BindwrightError("no such header or preset", f"{suggestion(target, siblings)} {cure}".strip(), target)


def _validate(preset: Preset, where: str) -> None:
    if not (preset.module.isidentifier() and preset.module.isascii()) or keyword.iskeyword(preset.module):
        cause = f"{preset.module!r} is not a valid module name" if preset.module else "the module has no name"
        raise BindwrightError(
            cause, "Give an ASCII Python identifier with --module, or as `module` in the preset.", where
        )
    if preset.module in sys.builtin_module_names or FrozenImporter.find_spec(preset.module):
        cause = f"`import {preset.module}` always gives the module that is built into Python"
        raise BindwrightError(cause, "Give another name with --module, or as `module` in the preset.", where)
    if preset.std.isdigit():
        preset.std = f"c++{preset.std}"
    if not _STANDARD.fullmatch(preset.std):
        raise BindwrightError(
            f"{preset.std!r} is not a C++ standard", "Use c++11, c++14, c++17, c++20 or c++23.", where
        )
    if not preset.headers:
        raise BindwrightError("the preset names no headers", 'Add `headers = ["library.h"]`.', where)
    for text in (*preset.headers, *preset.adapters):
        if re.search(r'["<>\n\r]', Path(text).name if Path(text).is_absolute() else text):
            raise BindwrightError(f"{text!r} cannot be written in an #include", "Rename the header.", where)


def _find_preset(target: str, folder: Path) -> Path | None:
    path = folder / target
    for candidate in (path, path / FILE_NAME, resources.HEADERS / target / FILE_NAME):
        if candidate.suffix.lower() == ".toml" and candidate.is_file():
            return candidate.resolve()
    return None


def _merge(preset: Preset, path: Path, heirs: tuple[Path, ...]) -> None:
    if path in heirs:
        cycle = " -> ".join(map(str, (*heirs[heirs.index(path) :], path)))
        raise BindwrightError(f"presets inherit from each other: {cycle}", "Remove one `inherit`.", str(heirs[-1]))
    if path in preset.files:
        return
    file, lines = read_file(path)
    for parent in as_list(file.inherit):
        found = _find_preset(parent, path.parent)
        if not found:
            cure = "Give the name of a bundled preset, or a path from this file."
            raise BindwrightError(f"no preset {parent!r} to inherit", cure, f"{path}:{line_of(lines, 'inherit')}")
        _merge(preset, found, (*heirs, path))
    preset.files.append(path)
    preset.folders.insert(0, path.parent)
    preset.module = file.module or preset.module
    preset.version = file.version or preset.version
    preset.std = file.std or preset.std
    preset.headers += file.headers
    preset.adapters += file.adapters
    preset.python += [path.parent / name for name in file.python]
    preset.scope += file.scope
    preset.defines += file.defines
    preset.imports += file.imports
    preset.roots = preset.roots if file.root is None else as_list(file.root)
    preset.pointer_api = preset.pointer_api if file.pointer_api is None else file.pointer_api
    preset.threads = preset.threads if file.threads is None else file.threads
    libraries = file.library if isinstance(file.library, list) else [file.library]
    preset.libraries += [(library, path.parent) for library in libraries]
    label = f"{path.parent.name}/{path.name}" if heirs else path.name
    for index, rule in enumerate(file.rule):
        preset.rules.append(PlacedRule(rule, f"{label}:{line_of_rule(lines, index)}", bool(heirs)))
