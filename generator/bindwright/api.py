"""What the commands do, as functions. docs/reference.md describes them."""

import os
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from bindwright import pipeline
from bindwright.errors import BindwrightError
from bindwright.options import Options
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.summary import Summary

Target = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Folder = str | os.PathLike[str]
DEFAULTS = Options()
SILENT = Progress()


def _paths(target: Target) -> list[str]:
    return [os.fspath(path) for path in ([target] if isinstance(target, str | os.PathLike) else target)]


def open_project(target: Target, options: Options, progress: Progress) -> Project:
    return Project(_paths(target), options, progress)


def build(target: Target, out: Folder, options: Options = DEFAULTS, progress: Progress = SILENT) -> Summary:
    """Generate, compile and link. The module then imports from `out`."""
    return pipeline.build(open_project(target, options, progress), Path(out).absolute(), progress)


def load(target: Target, options: Options = DEFAULTS, progress: Progress = SILENT) -> ModuleType:
    """Build in the cache, if anything has changed, and return the imported module."""
    from bindwright.importing import build_and_import

    return build_and_import(open_project(target, options, progress), progress)


def generate(target: Target, out: Folder, options: Options = DEFAULTS, progress: Progress = SILENT) -> Summary:
    """Write the C++ sources, the stubs and the report."""
    return pipeline.generate(open_project(target, options, progress), Path(out).absolute(), progress)


def check(target: Target, out: Folder, options: Options = DEFAULTS, progress: Progress = SILENT) -> str:
    """Return how `out` differs from what `generate` would write: empty if it does not."""
    from bindwright.checking import differences

    project = open_project(target, options, progress)
    fresh = pipeline.generated_files(project, pipeline.plan_project(project, Path(out), progress))
    return differences(Path(out, project.module), fresh)


def explain(
    target: Target,
    name: str | None = None,
    options: Options = DEFAULTS,
    progress: Progress = SILENT,
    *,
    unknown: bool = False,
) -> str:
    """Return how a C++ name is bound and with what contract, or why it is not.

    With `unknown`, do so for every function whose contract has an open question.
    """
    from bindwright.explaining import explanation, open_questions
    from bindwright.render.report import declarations

    if unknown == (name is not None):
        raise BindwrightError("`explain` takes either a C++ name or `unknown`", "Give one of them.")
    project = open_project(target, options, progress)
    rows = declarations(pipeline.plan_project(project, None, progress).plan, with_evidence=True)
    return open_questions(project.module, rows) if name is None else explanation(project.module, rows, name)


def wheel(target: Target, out: Folder, options: Options = DEFAULTS, progress: Progress = SILENT) -> Path:
    """Build a wheel in `out`, and return its path."""
    from bindwright.shipping.wheels import build_wheel

    return build_wheel(open_project(target, options, progress), Path(out).absolute(), progress)


def init(headers: Target, folder: Folder = ".", options: Options = DEFAULTS) -> list[Path]:
    """Write the files of a project that `pip install .` builds, and return their paths."""
    from bindwright.shipping.scaffold import write_project

    return write_project(_paths(headers), Path(folder), options)
