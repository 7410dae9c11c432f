"""Compiles the runtime, once for each toolchain and Python."""

import re
import zlib
from collections.abc import Sequence
from enum import Enum, Flag
from pathlib import Path
from typing import NamedTuple

import pybind11
from filelock import FileLock

from bindwright import resources, vocabulary
from bindwright.compile.commands import COMMON_FLAGS, pybind11_flags, python_includes
from bindwright.compile.ninja import NinjaFile, failure
from bindwright.fingerprints import digest
from bindwright.output import write_if_changed
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.render.jinja import render
from bindwright.runtime.standard_exceptions import STANDARD_EXCEPTIONS

SOURCES = resources.RUNTIME / "src"
_PUBLIC_HEADERS = resources.RUNTIME / "include"
# What the runtime's generated sources are made from. Reading these is quicker than making them on every build.
_GENERATED_FROM = (
    resources.PACKAGE / "vocabulary.py",
    resources.RUNTIME / "standard_exceptions.py",
    resources.TEMPLATES / "vocabulary.h.j2",
    Path(__file__),
)

# The folders of src/, from the bottom. Each may include only itself and those before it.
LAYERS = (
    "python",
    "tables",
    "objects",
    "lifetimes",
    "conversion",
    "callbacks",
    "calls",
    "interop",
    "members",
    "module",
)

# These run once, or rarely, and are compiled for size. The rest is compiled for speed.
_COLD = (
    "python/*",
    "tables/literals.cc",
    "tables/registry.cc",
    "tables/rows.cc",
    "tables/signature.cc",
    "tables/type_parsing.cc",
    "objects/invariants.cc",
    "objects/pybind11_instances.cc",
    "objects/state.cc",
    "lifetimes/cycle_search.cc",
    "lifetimes/detaching.cc",
    "lifetimes/loans.cc",
    "conversion/arrays.cc",
    "conversion/load_stand_in.cc",
    "callbacks/failure.cc",
    "calls/function.cc",
    "calls/pointer_construction.cc",
    "interop/enums.cc",
    "interop/foreign_modules.cc",
    "interop/metaclass.cc",
    "interop/pybind11_errors.cc",
    "interop/registration.cc",
    "members/copying.cc",
    "members/deleting.cc",
    "members/function_objects.cc",
    "members/handles.cc",
    "members/pointer_api.cc",
    "members/view_buffer.cc",
    "members/view_order.cc",
    "module/*",
)
_OPTIMISATION = {"hot": "-O2", "cold": "-Os"}
_CURE = "It needs g++ 9 or clang++ 10 at least. Check CXXFLAGS."

# libc++ would compare their addresses, and each module has its own copy of a type's information.
_COMPARE_TYPES_BY_NAME = "-D_LIBCPP_TYPEINFO_COMPARISON_IMPLEMENTATION=2"
_CHANGES_STANDARD_TYPES = re.compile(r"-D_(GLIBCXX|LIBCPP)_(?!USE_CXX11_ABI=1|(ENABLE_)?ASSERTIONS|HARDENING)")
# The system's headers, Python's and pybind11's test only macros that have their own prefixes, and NDEBUG.
_ONLY_FOR_THE_LIBRARY = re.compile(r"-I|-iquote|-DNDEBUG$|-[DU](?!_|Py|PY|NDEBUG)")
# With one of these, the runtime reads headers of the user's, to which any macro or folder may matter.
_BRINGS_OTHER_HEADERS = ("-include", "-imacros", "-nostdinc", "-nostdlibinc", "-X", "-Wp,")


def compiled_runtime(project: Project, progress: Progress) -> Path:
    toolchain = project.toolchain
    flags = ["-std=c++17", "-DNDEBUG", *COMMON_FLAGS, *pybind11_flags(project)]
    flags += [_COMPARE_TYPES_BY_NAME] if toolchain.uses_libcxx else []
    flags += flags_that_matter(project.flags.compile, toolchain.flags)
    written = sorted(path for folder in (SOURCES, _PUBLIC_HEADERS) for path in folder.rglob("*.[ch]*"))
    identity = [toolchain.identity, toolchain.python_include, toolchain.extension_suffix, pybind11.__version__]
    key = digest([*identity, *flags, *(path.read_text() for path in (*written, *_GENERATED_FROM))])
    folder = resources.cache_folder() / "runtime" / key
    finished = folder / "runtime.o"
    with FileLock(f"{folder}.lock"):
        if not finished.exists():
            progress.step("Compiling the runtime, once for this toolchain")
            generated = {"vocabulary.h": vocabulary_header(), "hot.cc": _unit(cold=False), "cold.cc": _unit(cold=True)}
            for name, text in generated.items():
                write_if_changed(folder / name, text.encode())
            if output := _ninja_file(project, folder, flags).run(
                project.options.jobs, progress, "Compiling the runtime"
            ):
                raise failure("the runtime does not compile", output, _CURE)
            finished.with_name("linked.o").replace(finished)
    return finished


def flags_that_matter(librarys: Sequence[str], users: Sequence[str]) -> list[str]:
    """Return those of the library's flags, and of CXXFLAGS, that call for a runtime of their own."""
    if not any(flag.startswith(_BRINGS_OTHER_HEADERS) for flag in users):
        users = [flag for flag in users if not _ONLY_FOR_THE_LIBRARY.match(flag)]
    return [*filter(_CHANGES_STANDARD_TYPES.match, librarys), *users]


def _unit(*, cold: bool) -> str:
    """Return one of the two sources that include all the others.

    Compiling so inlines across files, and reads all of pybind11 only once: no source that is compiled for speed has it.
    Lower layers come first, so that they cannot see the declarations of higher ones.
    """
    paths = (path.relative_to(SOURCES) for layer in LAYERS for path in sorted((SOURCES / layer).glob("*.cc")))
    chosen = (path for path in paths if any(map(path.match, _COLD)) == cold)
    # Python.h has to come before any standard header.
    return "".join(f'#include "{path}"\n' for path in ("python/api.h", *chosen))


def _ninja_file(project: Project, folder: Path, flags: list[str]) -> NinjaFile:
    toolchain, build = project.toolchain, NinjaFile(folder)
    includes = [f"-I{_PUBLIC_HEADERS}", f"-iquote{SOURCES}", "-iquote.", *python_includes(project)]
    for unit, level in _OPTIMISATION.items():
        command = [*toolchain.launcher, *toolchain.compiler, level, *flags, *includes, "-c"]
        build.compile(f"{unit}.cc", f"{unit}.o", command, "")
    build.link(["cold.o", "hot.o"], "linked.o", [*toolchain.compiler, "-r", "-nostdlib"], [], "")
    return build


class _CppMember(NamedTuple):
    name: str
    word: str
    value: int


class _CppEnum(NamedTuple):
    name: str
    is_flag: bool
    members: list[_CppMember]


def vocabulary_header() -> str:
    """Return the C++ form of vocabulary.py."""
    numbered = (vocabulary.TableKind, vocabulary.Verb, vocabulary.Operation, vocabulary.Supplement, vocabulary.Setting)
    valued = (vocabulary.UseFlag, vocabulary.CallFlag, vocabulary.TypeFlag, vocabulary.Held)
    enums = [_cpp_enum(enum, from_zero=True) for enum in numbered] + [
        _cpp_enum(enum, from_zero=False) for enum in valued
    ]
    return render(
        "vocabulary.h",
        enums=enums,
        builtins=list(vocabulary.Builtin),
        cpp_name=_cpp_name,
        keys={
            "Own": vocabulary.OWN_KEY,
            "Root": vocabulary.ROOT_KEY,
            "Handle": vocabulary.HANDLE_KEY,
            "Memory": vocabulary.MEMORY_KEY,
        },
        module_slot=vocabulary.MODULE_SLOT,
        checksum=zlib.crc32(repr(enums).encode()),
        standard_exceptions=STANDARD_EXCEPTIONS,
    )


def _cpp_enum(enum: type[Enum], *, from_zero: bool) -> _CppEnum:
    """With `from_zero` the members are numbered afresh, so that they can index an array."""
    members = [
        _CppMember(_cpp_name(member), vocabulary.word(member), index if from_zero else member.value)
        for index, member in enumerate(enum)
    ]
    return _CppEnum(enum.__name__, issubclass(enum, Flag), members)


def _cpp_name(member: Enum) -> str:
    return member.name.title().replace("_", "")
