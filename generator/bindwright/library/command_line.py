"""Sorts a compiler's command line by what each flag means for a header. Every source of flags is read here."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from bindwright.errors import BindwrightError

SEARCH_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter")
_FORCED_INCLUDES = ("-include", "-imacros")
_WITH_VALUE = re.compile(f"({'|'.join((*SEARCH_FLAGS, '-include(?!-pch)', '-imacros', '-D', '-U'))})(.*)", re.DOTALL)
_IGNORED_WITH_VALUE = ("-o", "-x", "-MF", "-MT", "-MQ", "-MJ", "-include-pch", "-Xlinker", "-Xassembler")
_UNKNOWN_WITH_VALUE = ("-target", "-arch", "-mllvm", "-iprefix", "-iwithprefix")
_DEEPEST_RESPONSE_FILE = 20
# These choose the system's headers and libraries. All but the first take a folder.
_CHOOSES_THE_SYSTEM = re.compile(r"-?(-stdlib|-sysroot|-isysroot|-gcc-toolchain|-gcc-install-dir)=?(.*)", re.DOTALL)
_IN_THE_SYSROOT = ("=", "$SYSROOT")

# These change what a header means, or what compiles, and GCC and clang agree on them.
_MEANINGFUL = re.compile(
    r"""-pthread | -fopenmp | -Ofast | -m(?!32$|x32$|16$).+
    | -f(no-)?( (un)?signed-char | short-enums | short-wchar | char8_t | ms-extensions | operator-names | gnu-keywords
              | fast-math | finite-math-only | math-errno | rounding-math | wrapv | strict-aliasing | strict-overflow
              | delete-null-pointer-checks | permissive | coroutines | concepts | aligned-new | sized-deallocation )
    | -f(fp-contract|template-depth|constexpr-depth)[=-].+""",
    re.VERBOSE,
)
# These choose warnings, outputs, optimisation, hardening or linking, and leave a header's meaning alone.
_HARMLESS = re.compile(
    r"""-[cSEvw] | -[WgOMolL].* | -pipe | -pedantic.* | -x.+ | -m64
    | -rdynamic | -shared | --param.* | -Qunused-arguments
    | -f(no-)?( pic | PIC | pie | PIE | plt | lto.* | fat-lto-objects | use-ld=.* | visibility.* | common | builtin.*
              | diagnostics.* | color-diagnostics | message-length=.* | max-errors=.* | error-limit=.*
              | .*-prefix-map=.* | stack-.* | cf-protection.* | .*omit.*-frame-pointer | (function|data)-sections
              | .*unwind-tables | pch-.*
              | semantic-interposition | unroll.* | inline.* | tree-.* | vectorize | gnu-unique | openmp-simd )
    | -fexceptions | -frtti""",
    re.VERBOSE,
)
# Clang refuses many of GCC's -m flags. It needs only those that choose instructions or layouts, which headers can see.
_NOT_FOR_LIBCLANG = re.compile(
    r"""-f(no-)?(permissive|coroutines|concepts)
    | -m(?!(no-)?( arch= | cpu= | avx(?!256-split) | sss?e | fma | bmi | popcnt | lzcnt | aes | vaes | v?pclmul | f16c
                 | sha | crc32 | mmx | cx16 | amx | gfni | rdrnd | rdseed | adx | movbe | xsave | rtm | long-double
                 | ms-bitfields )).*""",
    re.VERBOSE,
)


class CommandLine(Struct):
    """Paths are absolute, and each flag is one word, so that a list can be filtered."""

    flags: list[str] = []  # those that give a header its meaning, in their order
    standard: str | None = None
    system: dict[str, str] = {}  # the last of each kind that chooses the system, such as -stdlib= or --sysroot=
    unknown: list[str] = []  # those that may matter, and that bindwright cannot pass on


def read_command_line(words: Iterable[str], folder: Path) -> CommandLine:
    """`folder` is what the paths among the words are relative to."""
    found = CommandLine()
    remaining = _unwrapped(words, folder)
    for word in remaining:
        if word in _IGNORED_WITH_VALUE:
            next(remaining, "")
        elif word in _UNKNOWN_WITH_VALUE:
            found.unknown.append(f"{word} {next(remaining, '')}")
        elif choice := _CHOOSES_THE_SYSTEM.fullmatch(word):
            found.system[choice[1]] = _system_flag(choice[1], choice[2] or next(remaining, ""), folder)
        elif valued := _WITH_VALUE.fullmatch(word):
            value = valued[2] or next(remaining, "")
            (found.unknown if value.startswith(_IN_THE_SYSROOT) else found.flags).append(
                _joined(valued[1], value, folder)
            )
        elif standard := re.fullmatch(r"--?std=(.*)", word):
            found.standard = standard[1] if "++" in standard[1] else found.standard
        elif _MEANINGFUL.fullmatch(word):
            found.flags.append(word)
        elif word.startswith("-") and not _HARMLESS.fullmatch(word):
            found.unknown.append(word)
    return found


def for_any_folder(words: Iterable[str], folder: Path) -> Iterator[str]:
    """Return all of a command line but its standard, with include paths that hold wherever the compiler runs."""
    remaining = expand_response_files(words, folder)
    for word in remaining:
        if word.startswith("-X"):
            yield from (word, next(remaining, ""))
        elif choice := _CHOOSES_THE_SYSTEM.fullmatch(word):
            yield _system_flag(choice[1], choice[2] or next(remaining, ""), folder)
        elif valued := _WITH_VALUE.fullmatch(word):
            yield _joined(valued[1], valued[2] or next(remaining, ""), folder)
        elif not word.startswith(("-std=", "--std=")):
            yield word


def link_arguments(words: Iterable[str], folder: Path) -> Iterator[str]:
    """Return a linker's arguments with paths that hold wherever it runs."""
    for word in expand_response_files(words, folder):
        if word.startswith("-L") and word[2:]:
            yield f"-L{folder / word[2:]}"
        else:
            yield str(folder / word) if not word.startswith("-") and os.path.exists(folder / word) else word


def for_libclang(flags: Iterable[str]) -> list[str]:
    """Return the flags of a `CommandLine` as libclang needs them."""
    # With -fopenmp it would wrap loops in nodes that hide their bodies. The number is OpenMP 4.5's, as in GCC.
    translated = ("-D_OPENMP=201511" if flag == "-fopenmp" else flag for flag in flags)
    return [flag for flag in translated if not _NOT_FOR_LIBCLANG.fullmatch(flag)]


def searched_folders(flags: Iterable[str], kinds: Iterable[str] = SEARCH_FLAGS) -> list[Path]:
    """Return the folders that these kinds of flag name, one kind after another."""
    listed = list(flags)
    return [Path(flag.removeprefix(kind)) for kind in kinds for flag in listed if flag.startswith(kind)]


def _joined(flag: str, value: str, folder: Path) -> str:
    # A forced include that is not in the working folder is looked for along the include path.
    is_path = flag in SEARCH_FLAGS or (flag in _FORCED_INCLUDES and (folder / value).is_file())
    return flag + (str(without_dots(folder / value)) if is_path and not value.startswith(_IN_THE_SYSROOT) else value)


def _system_flag(kind: str, value: str, folder: Path) -> str:
    if kind == "-stdlib":
        return f"-stdlib={value}"
    path = without_dots(folder / value) if value else ""
    return f"-isysroot{path}" if kind == "-isysroot" else f"-{kind}={path}"


def without_dots(path: Path) -> Path:
    """Remove each `..`, unless that would lead elsewhere because it follows a symbolic link."""
    short = os.path.normpath(path)
    return Path(short if os.path.realpath(short) == os.path.realpath(path) else os.path.realpath(path))


def _unwrapped(words: Iterable[str], folder: Path) -> Iterator[str]:
    """Open the flags that only hand other flags to a part of the compiler."""
    for word in expand_response_files(words, folder):
        if word.startswith("-Wp,"):
            yield from word.split(",")[1:]
        elif word not in ("-Xpreprocessor", "-Xclang"):
            yield word


def expand_response_files(words: Iterable[str], folder: Path, depth: int = 0) -> Iterator[str]:
    for word in words:
        if word.startswith("@"):
            yield from expand_response_files(_response_file(folder / word[1:], depth), folder, depth + 1)
        else:
            yield word


def _response_file(path: Path, depth: int) -> list[str]:
    if depth > _DEEPEST_RESPONSE_FILE:
        raise BindwrightError("this response file includes itself", "Remove the @ that names it.", str(path))
    # CMake writes these while it builds, to list the C++20 modules that a source imports.
    if path.suffix == ".modmap":
        return []
    try:
        return shlex.split(os.fsdecode(path.read_bytes()))
    except (OSError, ValueError) as error:
        cure = "Build the project first, so that it is written, and check its quotes."
        raise BindwrightError("this response file cannot be read", cure, str(path)) from error
