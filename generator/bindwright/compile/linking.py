"""Links a module so that it will import, and so that it shares its headers' variables with its libraries."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bindwright.compile.ninja import NinjaFile
from bindwright.errors import BindwrightError
from bindwright.fingerprints import digest, stamp
from bindwright.library import system
from bindwright.library.symbols import type_information_of, variables_of
from bindwright.output import write_if_changed
from bindwright.progress import Progress
from bindwright.project import Project

MODULE = "_bindings.so"
_EXPORTS = "exports.map"


class Linker:
    def __init__(self, project: Project, folder: Path, libraries: Sequence[str]) -> None:
        self._project, self._folder, self._libraries = project, folder, libraries
        self.shared_libraries = [
            path for path in libraries if system.is_shared_library(path) and not system.is_language_runtime(path)
        ]
        self.warnings: list[str] = []
        self._indirect: list[Path] = []  # libraries that the loader would not find if the module did not name them

    def link(self, objects: Sequence[Path]) -> tuple[set[str], str]:
        """Return the symbols that the module needs and nothing defines, and the linker's output if it failed."""
        module = self._folder / MODULE
        # A singleton in a header is defined by all who include it. Hidden, the module's would be a second one.
        exported = variables_of(self.shared_libraries)
        if self._project.toolchain.uses_libcxx:  # its `catch` and `dynamic_cast` know a type by that address
            exported |= type_information_of(self.shared_libraries)
        shared = system.mergeable_symbols(objects) & exported if exported else set()
        write_if_changed(self._folder / _EXPORTS, system.export_list(shared).encode())
        while True:
            if output := self._run(objects, shared):
                return system.missing_in_link(output), output
            system.defer_to_libraries(module, shared)
            problems = system.load_problems(module)
            newer = list(filter(None, map(self._compilers_own, problems.too_old)))
            if not problems.libraries and not newer:
                self._require_loadable_libraries(problems)
                self.warnings = list(self._check_cpp_runtimes(module, problems.cpp_runtimes))
                return problems.symbols.get(str(module), set()), ""
            self._indirect += [*newer, *map(self._find_beside_the_others, problems.libraries)]

    def _run(self, objects: Sequence[Path], shared: set[str]) -> str:
        toolchain, flags = self._project.toolchain, self._project.flags
        command = [*toolchain.compiler, *toolchain.flags, *system.module_link_flags(_EXPORTS, flags.link)]
        after = [*toolchain.link_flags, *flags.link_arguments, "-pthread"]
        for path in self._indirect:  # by name, since that is how the library which needs it will ask
            after += system.library_arguments([path.parent], [f"-L{path.parent}", f"-l:{path.name}"])
        build = NinjaFile(self._folder, "link.ninja")
        inputs = digest([*sorted(shared), *map(stamp, self._libraries), *map(stamp, self._indirect)])
        build.link(objects, MODULE, command, after, inputs)
        return build.run(1, Progress(), "Linking")

    def _find_beside_the_others(self, name: str) -> Path:
        """The folders that a module names are not searched for what its libraries need in turn."""
        folders = [*self._project.flags.lib_dirs, *(Path(path).parent for path in self.shared_libraries)]
        found = next((folder / name for folder in folders if (folder / name).is_file()), self._compilers_own(name))
        if found is None or found in self._indirect:
            cure = "Add the folder that has a file of that name with -L, or to the preset's `lib_dirs`."
            raise BindwrightError(f"the module would not import: it needs {name}, which the loader cannot find", cure)
        return found

    def _compilers_own(self, name: str) -> Path | None:
        """A compiler that is not the system's links with a C++ library that the loader knows nothing of."""
        runtimes = (Path(path).resolve() for path in self._libraries if system.is_cpp_runtime(path))
        beside = (path.with_name(name) for path in runtimes if system.is_cpp_runtime(name))
        return next((path for path in beside if path.is_file() and path not in self._indirect), None)

    def _check_cpp_runtimes(self, module: Path, found: Mapping[str, str]) -> Iterator[str]:
        """A process has one C++ library, which the first module to need it chooses. Yield a warning if that matters."""
        python = self._project.toolchain.python
        for name, path in found.items():
            usual = system.usual_library(python, name)
            if usual in (None, path) or not system.load_problems(module, loaded_first=usual or "").versions:
                continue
            if complaints := system.too_old_in_python(python, module):
                cure = f"Update that library, or add -L {os.path.dirname(path)}, which has a newer one."
                raise BindwrightError(f"the module would not import in {python}: {complaints[0]}", cure)
            yield (
                f"the module needs {path}, and will not import once another module has loaded the older {usual}. "
                f"Import it first, or start Python with LD_PRELOAD={path}."
            )

    def _require_loadable_libraries(self, problems: system.LoadProblems) -> None:
        if problems.versions:
            cure = "Add the folder that has a newer one with -L, or use a library that was built for this system."
            raise BindwrightError(f"the module would not import: {problems.versions[0]}", cure)
        # A wheel's libraries are loaded beforehand, in a way that looks for a function only when it is called.
        lazy = tuple(wheel.folder + os.sep for wheel in self._project.flags.wheels)
        for file, symbols in problems.symbols.items():
            if file != str(self._folder / MODULE) and not file.startswith(lazy):
                cause = f"the module would not import: {file} needs {', '.join(sorted(symbols)[:3])}"
                raise BindwrightError(cause, "Link the shared library that defines it, with -l or --pkg-config.")
