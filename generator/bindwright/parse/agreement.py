"""Do libclang and the compiler see the same program? A header that asks which compiler reads it may show them two.

Enumerators' values and fields' offsets are taken from libclang, so a difference would make a module silently wrong.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from bindwright import resources
from bindwright.fingerprints import stamp
from bindwright.model import Declaration, Enum, Record, Unit
from bindwright.parse import libclang
from bindwright.parse.frontend import Frontend
from bindwright.processes import attempt
from bindwright.project import Project
from bindwright.remembering import remembered
from bindwright.spelling import spell

_NAMES_A_COMPILER = re.compile(rb"__GNU[CG]_|__clang_|__cpp_|__has_(builtin|feature|extension|(cpp_)?attribute)")
_FAILED = re.compile(r"error: static.assert.*bindwright disagrees (\d+)")


def disagreements(project: Project, frontend: Frontend, unit: Unit, scratch: Path) -> list[str]:
    """Return each class, field or enumerator whose size, offset or value the compiler has otherwise."""
    if not _asks_which_compiler(project, frontend, unit.files):
        return []
    numbers = dict(_numbers(unit.declarations))
    values = zip(numbers, frontend.integers(list(numbers.values())), strict=True)
    known = [(name, value) for name, value in values if value is not None]
    for name, expression, offset in _offsets(frontend, unit.declarations):
        numbers[name] = expression
        known.append((name, offset))
    checks = [
        f'static_assert({numbers[name]} == static_cast<long long>({value}ULL), "bindwright disagrees {index}");'
        for index, (name, value) in enumerate(known)
    ]
    failed = _failed_checks(project, "\n".join([unit.umbrella, *checks, ""]), unit.files, scratch) if checks else []
    return [known[index][0] for index in failed]


def gcc_version_flags(project: Project) -> list[str]:
    """Return what makes libclang give the compiler's version, if that is GCC."""
    version = re.search(r"gcc version (\d+)\.(\d+)\.(\d+)", project.toolchain.identity)
    if not version:
        return []
    parts = zip(("MAJOR", "MINOR", "PATCH"), version.groups(), strict=True)
    header = Path(__file__).with_name("gcc_version.h")
    return [*(f"-DBINDWRIGHT_GCC_{part}={number}" for part, number in parts), f"-include{header}"]


def _asks_which_compiler(project: Project, frontend: Frontend, files: Iterable[str]) -> bool:
    """The system's headers and our own ask too, and lay out the same for either compiler."""
    folders = (*project.toolchain.system_includes, resources.PACKAGE, Path(libclang.BUILT_IN_HEADERS))
    trusted = tuple(f"{folder.resolve()}/" for folder in folders)
    suspects = {header.path for header in frontend.headers.in_scope} | {f for f in files if not f.startswith(trusted)}
    return any(_NAMES_A_COMPILER.search(Path(file).read_bytes()) for file in suspects if file)


def _numbers(declarations: Iterable[Declaration]) -> Iterator[tuple[str, str]]:
    """Yield a name and a constant expression for each number to compare."""
    for declaration in declarations:
        if isinstance(declaration, Record) and declaration.complete:
            yield declaration.qualified, f"static_cast<long long>(sizeof({spell(declaration.type)}))"
            yield from _numbers(declaration.members)
        elif isinstance(declaration, Enum):
            scope = declaration.qualified if declaration.scoped else declaration.scope
            for name, _ in declaration.values:
                qualified = f"{scope}::{name}".removeprefix("::")
                yield qualified, f"static_cast<long long>(::{qualified})"


def _offsets(frontend: Frontend, declarations: Iterable[Declaration]) -> Iterator[tuple[str, str, int]]:
    """Yield each field's name, its offset as C++, and its offset in libclang, by which thunks reach private ones."""
    for record in (one for one in declarations if isinstance(one, Record) and one.complete):
        for name, offset, _ in frontend.layout(record.type):
            if name.isidentifier():
                yield f"{record.qualified}::{name}", f"__builtin_offsetof({spell(record.type)}, {name})", offset
        yield from _offsets(frontend, record.members)


def _failed_checks(project: Project, text: str, files: Iterable[str], scratch: Path) -> list[int]:
    """The compiler takes seconds over a big library, so the answer is kept. Its other errors are not our concern."""
    toolchain = project.toolchain
    command = [*toolchain.compiler, *project.preprocessor_flags, *project.last_resort_flags, *toolchain.flags]
    # A bit-field has no offset to ask for, and its error must not end the run.
    command += ["-fno-access-control", "-ferror-limit=0" if toolchain.is_clang else "-fmax-errors=0"]

    def compile_checks() -> list[int]:
        source = scratch / "agreement.cc"
        source.write_text(text, encoding="utf-8")
        _, output = attempt([*command, "-w", "-fsyntax-only", "-fdiagnostics-color=never", source], "Check CXX.")
        return list(map(int, _FAILED.findall(output)))

    return remembered("agreement", [toolchain.identity, *command, text, *map(stamp, files)], list[int], compile_checks)
