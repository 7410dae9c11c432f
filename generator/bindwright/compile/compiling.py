"""Compiles and links a plan. What the compiler or the loader refuses is dropped, and the rest is built."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from bindwright.compile import blame
from bindwright.compile.bisecting import thunks_at_fault
from bindwright.compile.commands import compile_command, python_includes
from bindwright.compile.linking import Linker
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

_SHARDS_FOR_PRECOMPILING = 3
_CURE = "Check that the headers compile, and the libraries link, with this compiler."


class ModuleBuilder:
    def __init__(
        self, project: Project, plan: Plan, definitions: Definitions, folder: Path, progress: Progress
    ) -> None:
        self._definitions = definitions
        self._project, self._plan, self._folder, self._progress = project, plan, folder, progress
        self._shards = assign_shards(plan)
        self._read = {*plan.headers, *project.places_looked_in(plan.headers)}
        self._stamp = digest([project.toolchain.identity, *map(stamp, sorted(self._read))])

    @property
    def files_read(self) -> set[str]:
        """What the build depends on, outside its own folder. The compiler may read headers that libclang did not."""
        return {path for path in self._read if not Path(path).is_relative_to(self._folder)}

    def build(self, objects: Sequence[Path], libraries: Sequence[str]) -> tuple[Plan, dict[str, Source]]:
        """Return the plan that was built, and its sources."""
        plan, linker = self._plan, Linker(self._project, self._folder, libraries)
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
            dropped = self._attempt(files, objects, linker)
            if not dropped:
                write_if_changed(memory, msgspec.json.encode(known))
                return msgspec.structs.replace(plan, warnings=[*plan.warnings, *linker.warnings]), files
            self._progress.step(f"Dropping {len(dropped)} functions that do not compile or link")
            known |= {keys[thunk]: (why.reason, why.hint, why.cause) for thunk, why in dropped.items() if thunk in keys}

    def _attempt(self, files: dict[str, Source], objects: Sequence[Path], linker: Linker) -> dict[str, Unbindable]:
        texts = {name: source.text for name, source in files.items()}
        for name, text in texts.items():
            write_if_changed(self._folder / name, text.encode())
        shards = sorted((name for name in files if name.endswith(".cc")), key=lambda name: -len(texts[name]))
        build = self._ninja_file(shards, shares_variables=bool(linker.shared_libraries))
        if output := build.run(self._project.options.jobs, self._progress, "Compiling"):
            if refused := blame.refused_thunks(output, files) or self._bisect(build, output, files):
                return refused
            raise failure("the module does not build", output, _CURE)
        self._read.update(build.files_read())
        compiled = [self._folder / f"{name}.o" for name in shards]
        missing, output = linker.link([*compiled, *objects])
        if output and not missing:
            raise failure("the module does not build", output, _CURE)
        if not missing:
            return {}
        unlinked = blame.thunks_needing(missing, compiled)
        if not unlinked:
            names = ", ".join(sorted(missing)[:3])
            cause = f"the headers' own static data, or a library, needs {names}, which nothing defines"
            raise BindwrightError(cause, "Link the library that does, with -l or --pkg-config.")
        return unlinked

    def _bisect(self, build: NinjaFile, output: str, files: dict[str, Source]) -> dict[str, Unbindable]:
        found: dict[str, Unbindable] = {}
        for name, command in build.commands_that_failed(output).items():
            if name in files:
                self._progress.step(f"Looking for what the compiler refuses in {name}")
                found |= thunks_at_fault(files[name], command, self._folder)
        return found

    def _ninja_file(self, shards: list[str], *, shares_variables: bool) -> NinjaFile:
        project, toolchain = self._project, self._project.toolchain
        build, command = NinjaFile(self._folder), compile_command(project)
        if shares_variables:  # the link then hides all that is not shared
            command += ["-fvisibility=default", "-fno-semantic-interposition"]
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
        return build
