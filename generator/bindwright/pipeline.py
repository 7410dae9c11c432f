"""The stages, joined: preset, library, parse, plan, render, compile.

Heavy modules are imported where they are used, so that a build with nothing to do is quick.
"""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

from bindwright.compile import freshness, output
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.summary import Summary

if TYPE_CHECKING:
    from bindwright.generation import Generation
    from bindwright.plan.tables import Plan

WORK_FOLDER = ".bindwright-build"


def plan_only(project: Project, out: Path | None, progress: Progress) -> Generation:
    from bindwright.compile.library_sources import compile_sources
    from bindwright.generation import generate_plan
    from bindwright.library.symbols import find_symbols

    objects, _ = compile_sources(project, progress)
    symbols = find_symbols(project.toolchain, project.flags, objects)
    return generate_plan(project, symbols, project.imported_types(out), progress)


def generated_files(project: Project, generation: Generation) -> dict[str, bytes]:
    from bindwright.render.package import generated
    from bindwright.render.sources import assign_shards, sources

    texts = sources(generation.plan, generation.umbrella, assign_shards(generation.plan))
    return generated(project, generation, generation.plan, texts)


def generate(project: Project, out: Path, progress: Progress) -> Summary:
    generation = plan_only(project, out, progress)
    files = generated_files(project, generation)
    with output.locked(out / project.module):
        output.publish(out / project.module, files)
    return _summary(generation.plan, out)


def build(project: Project, out: Path, progress: Progress) -> Summary:
    package, folder = out / project.module, out / WORK_FOLDER / project.module
    with output.locked(package):
        return freshness.last_build(project, folder) or _build(project, out, folder, progress)


def _build(project: Project, out: Path, folder: Path, progress: Progress) -> Summary:
    from bindwright.compile.compiling import MODULE, ModuleBuilder
    from bindwright.compile.library_sources import compile_sources
    from bindwright.compile.runtime import compiled_runtime
    from bindwright.generation import generate_plan, require_no_skips
    from bindwright.library.symbols import find_symbols
    from bindwright.render.package import built

    started = time.time_ns()
    objects, read = compile_sources(project, progress)
    symbols = find_symbols(project.toolchain, project.flags, objects)
    generation = generate_plan(project, symbols, project.imported_types(out), progress)
    runtime = compiled_runtime(project, progress)
    progress.step("Compiling")
    plan, sources = ModuleBuilder(project, generation, folder, progress).build([*objects, runtime], symbols.files)
    if project.options.strict:
        require_no_skips(plan)
    files = built(project, generation, plan, sources, (folder / MODULE).read_bytes())
    output.publish(out / project.module, files)
    summary = _summary(plan, out)
    read += [*generation.headers, *symbols.files, *map(str, project.imported_reports(out))]
    freshness.remember(project, folder, read, (out / project.module / name for name in files), started, summary)
    return summary


def _summary(plan: Plan, out: Path) -> Summary:
    skipped = sum(outcome.skip is not None for outcome in plan.outcomes.values())
    return Summary(plan.module, str(out / plan.module), len(plan.outcomes) - skipped, skipped, plan.warnings)
