"""Compiles and links a plan. What the compiler or the loader refuses is dropped, and the rest is built."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

from bindwright.compile import blame
from bindwright.compile.commands import compile_command, python_includes
from bindwright.compile.ninja import NinjaFile, failure
from bindwright.errors import BindwrightError
from bindwright.fingerprints import digest, stamp
from bindwright.output import write_if_changed
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.tables import Plan
from bindwright.plan.pruning import prune
from bindwright.plan.requirements import require_something
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.render.cpp.pieces import Definitions
from bindwright.render.cpp.sources import CASTERS, UMBRELLA, Source, assign_shards, sources

MODULE = "_bindings.so"
_SHARDS_FOR_PRECOMPILING = 3
_LARGE = 30 << 20


class ModuleBuilder:
    def __init__(
        self, project: Project, plan: Plan, definitions: Definitions, folder: Path, progress: Progress
    ) -> None:
        self._definitions = definitions
        self._project, self._plan, self._folder, self._progress = project, plan, folder, progress
        self._shards = assign_shards(plan)
        self._has_large_library = any(os.path.isfile(f) and os.path.getsize(f) > _LARGE for f in project.flags.link)
        self._stamp = digest([project.toolchain.identity, *map(stamp, plan.headers)])

    def build(self, objects: Sequence[Path], libraries: Sequence[str]) -> tuple[Plan, dict[str, Source]]:
        """Return the plan that was built, and its sources."""
        plan = self._plan
        link_stamp = digest([*objects, *map(stamp, libraries)])
        # What was dropped last time would be dropped again, at the cost of compiling twice.
        memory = self._folder / f"dropped-{digest([self._stamp, link_stamp, *compile_command(self._project)])}.json"
        known = (
            msgspec.json.decode(memory.read_bytes(), type=dict[str, tuple[str, str, Cause]]) if memory.exists() else {}
        )
        pieces = (piece for table in plan.tables for piece in self._definitions.of(table))
        keys = {piece.owner: digest([piece.owner, piece.text]) for piece in pieces}
        dropped = {thunk: Unbindable(*known[key]) for thunk, key in keys.items() if key in known}
        while True:
            plan = require_something(prune(plan, dropped)) if dropped else plan
            files = sources(plan, self._shards, self._definitions)
            dropped = self._attempt(files, objects, link_stamp)
            if not dropped:
                write_if_changed(memory, msgspec.json.encode(known))
                return plan, files
            self._progress.step(f"Dropping {len(dropped)} functions that do not compile or link")
            known |= {keys[thunk]: (why.reason, why.hint, why.cause) for thunk, why in dropped.items() if thunk in keys}

    def _attempt(self, files: dict[str, Source], objects: Sequence[Path], link_stamp: str) -> dict[str, Unbindable]:
        texts = {name: source.text for name, source in files.items()}
        for name, text in texts.items():
            write_if_changed(self._folder / name, text.encode())
        shards = sorted((name for name in files if name.endswith(".cc")), key=lambda name: -len(texts[name]))
        output = self._ninja_file(shards, objects, link_stamp).run(
            self._project.options.jobs, self._progress, "Compiling"
        )
        if refused := blame.refused_thunks(output, files) if output else {}:
            return refused
        missing = blame.missing_in_link(output) if output else blame.missing_at_load(self._folder / MODULE)
        if output and not missing:
            raise failure(
                "the module does not build",
                output,
                "Check that the headers compile, and the libraries link, with this compiler.",
            )
        if not missing:
            return {}
        unlinked = blame.thunks_needing(missing, (self._folder / f"{name}.o" for name in shards))
        if not unlinked:
            names = ", ".join(sorted(missing)[:3])
            cause = f"the headers' own static data, or a library, needs {names}, which nothing defines"
            raise BindwrightError(cause, "Link the library that does, with -l or --pkg-config.")
        return unlinked

    def _ninja_file(self, shards: list[str], objects: Sequence[Path], link_stamp: str) -> NinjaFile:
        project, toolchain = self._project, self._project.toolchain
        build, command = NinjaFile(self._folder), compile_command(project)
        precompiled, using = [], []
        # A launcher's cache or remote compiler cannot use a precompiled header.
        if len(shards) > _SHARDS_FOR_PRECOMPILING and not toolchain.launcher:
            precompiled = [f"precompiled.h.{'pch' if toolchain.is_clang else 'gch'}"]
            write_if_changed(self._folder / "precompiled.h", f'#include "{UMBRELLA}"\n'.encode())
            build.compile("precompiled.h", precompiled[0], [*command, "-x", "c++-header"], self._stamp)
            using = ["-include", "precompiled.h"]
        for name in shards:
            extra = [] if name == "module.cc" else using + (python_includes(project) if name == f"{CASTERS}.cc" else [])
            build.compile(name, f"{name}.o", [*toolchain.launcher, *command, *extra, "-c"], self._stamp, precompiled)
        write_if_changed(self._folder / "exports.map", b"{ global: PyInit_*; local: *; };\n")
        link = [
            *toolchain.compiler,
            "-shared",
            *toolchain.flags,
            "-Wl,--gc-sections,--no-demangle,--version-script=exports.map",
        ]
        # GNU ld takes seconds to read the symbols of a very large library, and gold a fraction of that.
        if self._has_large_library and shutil.which("ld.gold"):
            link.append("-fuse-ld=gold")
        after = [*toolchain.link_flags, *project.flags.link_arguments, "-pthread"]
        build.link([*(f"{name}.o" for name in shards), *objects], MODULE, link, after, link_stamp)
        return build
