"""From a project to its plan: parse, then plan."""

import tempfile
from pathlib import Path

from msgspec import Struct

from bindwright.errors import BindwrightError
from bindwright.library.flags import Flags
from bindwright.library.symbols import Symbols
from bindwright.model import Function, Unit
from bindwright.parse import libclang
from bindwright.parse.files import Headers
from bindwright.parse.frontend import Frontend
from bindwright.plan.planner import plan
from bindwright.plan.tables import Plan
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.render.sources import umbrella


class Generation(Struct, frozen=True):
    plan: Plan
    umbrella: str
    headers: tuple[str, ...]  # every file that was read
    made_with: dict[str, str]


def generate_plan(project: Project, symbols: Symbols, imported: dict[str, str], progress: Progress) -> Generation:
    preset = project.preset
    with tempfile.TemporaryDirectory(prefix="bindwright-") as scratch:
        progress.step("Reading the headers")
        frontend, unit, text = _read(project, symbols, Path(scratch))
        progress.step("Planning the bindings")
        threads = symbols.starts_threads or unit.uses_threads if preset.threads is None else preset.threads
        planned = plan(preset, unit, frontend, symbols.defined, imported, project.options.only, threads)
    if project.options.strict:
        require_no_skips(planned)
    made_with = {"libclang": libclang.version(), "standard library": project.toolchain.standard_library}
    return Generation(planned, text, unit.files, made_with)


def _read(project: Project, symbols: Symbols, scratch: Path) -> tuple[Frontend, Unit, str]:
    """Read the headers as C++, or as C if they prove to be written for C alone."""
    may_be_c = all(header.endswith(".h") for header in project.headers)
    try:
        as_cpp = _parse(project, scratch, is_c=False)
    except BindwrightError as error:
        if not may_be_c or "file not found" in error.cause:
            raise
        try:
            return _parse(project, scratch, is_c=True)
        except BindwrightError:
            raise error from None
    functions = [d for d in as_cpp[1].declarations if isinstance(d, Function) and d.symbol.startswith("_Z")]
    is_unmangled = all(not f.scope and f.symbol not in symbols.defined for f in functions)
    if may_be_c and is_unmangled and any(function.name in symbols.defined for function in functions):
        try:
            return _parse(project, scratch, is_c=True)
        except BindwrightError:
            return _parse(project, scratch, is_c=False)
    return as_cpp


def _parse(project: Project, scratch: Path, *, is_c: bool) -> tuple[Frontend, Unit, str]:
    toolchain = project.toolchain
    own = Flags()
    own.add_compile_flags(toolchain.flags, Path.cwd())
    arguments = [
        *project.preprocessor_flags,
        *own.compile,
        *(f"-I{folder}" for folder in own.include_dirs),
        "-nostdinc++",
    ]
    # The C++ library's folders come before libclang's built-in headers, and the C library's after.
    for folder in toolchain.system_includes:
        arguments += ["-isystem" if "c++" in folder.parts else "-idirafter", str(folder)]
    arguments.insert(0, "-nostdlibinc")
    arguments.sort(key=lambda word: word.startswith("-idirafter/"))
    headers = Headers([*project.flags.include_dirs, *project.header_folders], toolchain.system_includes)
    frontend = Frontend(arguments, headers, scratch)
    text = umbrella(project.headers, project.preset.adapters, is_c=is_c)
    named = {number for number, line in enumerate(text.splitlines(), 1) if line.startswith('#include "')}
    return frontend, frontend.read(text, named, project.preset.scope), text


def require_no_skips(planned: Plan) -> None:
    harmless = ("rule", "deleted", "macro", "alias")
    skipped = [o for o in planned.outcomes.values() if o.skip and o.skip.cause not in harmless]
    if skipped:
        lines = [f"{o.declaration.header}:{o.declaration.line}: {o.declaration.id}: {o.skip}" for o in skipped[:20]]
        cause = "\n  ".join([f"--strict: {len(skipped)} declarations were skipped without a rule", *lines])
        raise BindwrightError(
            cause, "Bind each with a rule, or say `skip = true`. `bindwright explain` tells which rule."
        )
