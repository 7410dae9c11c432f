"""The stages, joined: preset, library, parse, contracts, plan, render, compile.

Heavy modules are imported where they are used, so that a build with nothing to do is quick.
"""

from __future__ import annotations

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from bindwright import output
from bindwright.compile import freshness
from bindwright.errors import BindwrightError
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.summary import Summary

if TYPE_CHECKING:
    from bindwright.plan.data.tables import Plan
    from bindwright.render.cpp.pieces import Definitions

WORK_FOLDER = ".bindwright-build"


class Planned(Struct, frozen=True):
    plan: Plan
    definitions: Definitions  # of its thunks
    objects: list[Path]  # of the library's own sources
    libraries: tuple[str, ...]
    inputs: list[str]  # every file that the plan depends on


def plan_project(project: Project, out: Path | None, progress: Progress) -> Planned:
    from bindwright.library.libclang_wheel import use_libclang_ng

    use_libclang_ng(progress)
    return _plan_project(project, out, progress)


def _plan_project(project: Project, out: Path | None, progress: Progress) -> Planned:
    from tempfile import TemporaryDirectory

    from bindwright.compile.library_sources import compile_sources
    from bindwright.compile.verifying import verify
    from bindwright.library import other_modules
    from bindwright.library.symbols import find_symbols
    from bindwright.parse.evidence.reader import read_evidence
    from bindwright.parse.reading import read_as_the_compiler_does
    from bindwright.plan.planner import make_plan
    from bindwright.plan.requirements import require_no_skips, require_something
    from bindwright.render.cpp.pieces import Definitions
    from bindwright.render.cpp.sources import umbrella

    preset = project.preset
    objects, compiled_from = compile_sources(project, progress)
    symbols = find_symbols(project.toolchain, project.flags, objects)
    reports = other_modules.find_reports(preset.imports, out)
    with TemporaryDirectory(prefix="bindwright-") as scratch:
        progress.step("Reading the headers")
        including = partial(umbrella, project.headers, preset.adapters)
        frontend, unit, doubts = read_as_the_compiler_does(project, symbols.defined, including, Path(scratch))
        evidence = read_evidence(frontend, project.files_to_read, progress)
        progress.step("Planning the bindings")
        threads = symbols.starts_threads or unit.uses_threads if preset.threads is None else preset.threads
        imported = other_modules.types_in(reports)
        plan = make_plan(preset, unit, frontend, evidence, symbols.defined, imported, project.options.only, threads)
        definitions = Definitions()
        plan = require_something(verify(plan, frontend, definitions))
    if project.options.strict:
        require_no_skips(plan)
    plan = replace(plan, warnings=[*project.warnings, *doubts, *evidence.warnings, *plan.warnings])
    inputs = [*compiled_from, *evidence.inputs, *plan.headers, *symbols.files, *map(str, reports)]
    return Planned(plan, definitions, objects, symbols.files, inputs)


def generated_files(project: Project, planned: Planned) -> dict[str, bytes]:
    from bindwright.render.cpp.sources import assign_shards, sources
    from bindwright.render.package import generated

    plan = planned.plan
    return generated(project, plan, sources(plan, assign_shards(plan), planned.definitions))


def generate(project: Project, out: Path, progress: Progress) -> Summary:
    planned = plan_project(project, out, progress)
    files = generated_files(project, planned)
    with output.locked(out / project.module):
        _require_no_module(out / project.module)
        output.publish(out / project.module, files)
    return _summary(planned.plan, out)


def _require_no_module(package: Path) -> None:
    if "__init__.py" in output.written_before(package) and (package / "__init__.py").exists():
        cure = "Use `bindwright build`, which writes the sources too, or choose another --out."
        raise BindwrightError("this folder holds a built module, which `generate` would remove", cure, str(package))


def build(project: Project, out: Path, progress: Progress) -> Summary:
    package, folder = out / project.module, out / WORK_FOLDER / project.module
    with output.locked(package):
        return freshness.last_build(project, folder) or _build(project, out, folder, progress)


def _build(project: Project, out: Path, folder: Path, progress: Progress) -> Summary:
    from bindwright.compile.compiling import ModuleBuilder
    from bindwright.compile.linking import MODULE
    from bindwright.compile.runtime import compiled_runtime
    from bindwright.plan.requirements import require_no_skips
    from bindwright.render.package import built

    started = time.time_ns()
    planned = plan_project(project, out, progress)
    objects = [*planned.objects, compiled_runtime(project, progress)]
    progress.step("Compiling")
    builder = ModuleBuilder(project, planned.plan, planned.definitions, folder, progress)
    plan, sources = builder.build(objects, planned.libraries)
    if project.options.strict:
        require_no_skips(plan)
    files = built(project, plan, sources, (folder / MODULE).read_bytes())
    output.publish(out / project.module, files)
    summary = _summary(plan, out)
    written = (out / project.module / name for name in files)
    freshness.remember(project, folder, [*planned.inputs, *builder.files_read], written, started, summary)
    return summary


def _summary(plan: Plan, out: Path) -> Summary:
    skipped = sum(outcome.skip is not None for outcome in plan.outcomes.values())
    return Summary(plan.module, str(out / plan.module), len(plan.outcomes) - skipped, skipped, plan.warnings)
