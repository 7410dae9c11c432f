"""Flags keep their meaning and their order from every source, and one that cannot be honoured is named."""

import json
import shlex
from pathlib import Path

import pytest
from bindwright import BindwrightError, Options
from bindwright.library.command_line import for_any_folder, read_command_line
from bindwright.library.includes import standard_library_settings
from bindwright.library.standards import choose_standard
from bindwright.preset.loading import Preset
from projects import value, write
from running import bindwright, python, report


@pytest.mark.parametrize(
    ("given", "kept", "unknown"),
    [
        ("c++ -D A=1 -UA -DB -c a.cc -o a.o", "-DA=1 -UA -DB", ""),
        ("-isystem s -I ../i -iquoteq -idirafter a", "-isystem/p/b/s -I/p/i -iquote/p/b/q -idirafter/p/b/a", ""),
        ("-Wp,-DA,-UB -Xpreprocessor -DC -Wp,-MD,a.d", "-DA -UB -DC", ""),
        ("-include cstdint", "-includecstdint", ""),
        ("-mbmi2 -fopenmp -ffast-math -funsigned-char", "-mbmi2 -fopenmp -ffast-math -funsigned-char", ""),
        ("-O2 -g -Wall -fPIC -MD -MT -Da.o -fvisibility=hidden -flto=auto", "", ""),
        ("-fno-rtti -m32 -fpack-struct=2 -target arm -I=/i", "", "-fno-rtti -m32 -fpack-struct=2 -target arm -I=/i"),
    ],
)
def test_sorting_a_command_line(given, kept, unknown):
    line = read_command_line(shlex.split(given), Path("/p/b"))
    assert (" ".join(line.flags), " ".join(line.unknown)) == (kept, unknown)


def test_the_users_own_flags_hold_in_any_folder():
    flags = for_any_folder(["-I", "i", "-std=c++20", "-O1", "-Xlinker", "-Ix"], Path("/p"))
    assert list(flags) == ["-I/p/i", "-O1", "-Xlinker", "-Ix"]


@pytest.mark.parametrize(("text", "cause"), [("@loop", "includes itself"), ("@gone", "cannot be read")])
def test_a_bad_response_file(tmp_path, text, cause):
    write(tmp_path, {"loop": text})
    with pytest.raises(BindwrightError, match=cause):
        read_command_line(["@loop"], tmp_path)


@pytest.mark.parametrize(
    ("option", "preset", "flags", "chosen"),
    [
        (None, "c++11", None, "c++17"),
        (None, "c++17", "gnu++98", "gnu++17"),
        (None, "c++17", "gnu++2a", "gnu++2a"),
        (None, "c++20", "gnu++17", "gnu++20"),
        ("c++17", "c++17", "gnu++20", "c++17"),
    ],
)
def test_which_standard_wins(option, preset, flags, chosen):
    assert choose_standard(Options(std=option), Preset(std=preset), flags) == chosen


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("#pragma once\n{}#include <string>\n", True),
        ("#ifndef M_H\n#define M_H\n#ifndef _GLIBCXX_USE_CXX11_ABI\n{}#endif\n#endif\n", True),
        ("#include <string>\n{}", False),
        ("#ifdef OLD\n{}#endif\n", False),
        ("/*\n{}*/", False),
    ],
)
def test_a_header_that_configures_the_standard_library(tmp_path, text, is_found):
    write(tmp_path, {"m.h": text.format("#define _GLIBCXX_USE_CXX11_ABI 0  // old\n")})
    assert list(standard_library_settings(tmp_path / "m.h")) == ["-D_GLIBCXX_USE_CXX11_ABI=0"] * is_found


def test_the_nearest_compile_command_means_what_it_did_to_the_compiler(tmp_path):
    command = "c++ @flags -imacros macros.h -std=gnu++17 -isystem sys -Iown -iquote quoted -fopenmp -fno-rtti"
    entries = [("../tools/main.cc", "c++ -DWIDTH=1"), ("../core/impl.cc", command)]
    write(
        tmp_path,
        {
            "core/m.h": """
                #include <ctime>
                #include <omp.h>
                #include <version.h>
                #if defined(_OPENMP) && !defined(__STRICT_ANSI__)
                inline int value() { return WIDTH + VERSION + FROM_MACROS + (omp_get_max_threads() < 1); }
                #endif
            """,
            "b/flags": "-DWIDTH=2",
            "b/macros.h": "#define FROM_MACROS 100\n",
            "b/sys/version.h": "#define VERSION 10\n",
            "b/own/version.h": "#define VERSION 20\n",
            "b/quoted/time.h": "#error only for quotes\n",
            "b/compile_commands.json": json.dumps([{"directory": ".", "file": f, "command": c} for f, c in entries]),
        },
    )
    assert "are not used: -fno-rtti." in bindwright("build", "core/m.h", "--compile-commands", "b", cwd=tmp_path)
    assert value(tmp_path) == "122"


def test_libclang_sees_cxxflags(tmp_path):
    write(tmp_path, {"src/m.h": "#include <a.h>\n", "src/i/a.h": "consteval int a() { return 1; }\ninline void b() {}"})
    flags = "-std=c++20 -I src/i -mno-fancy-math-387"  # clang has no such -m
    bindwright("generate", "src/m.h", cwd=tmp_path, env={"CXXFLAGS": flags})
    assert {row["name"]: row["status"] for row in report(tmp_path / "generated", "m")}["b"] == "bound"


def test_a_header_that_asks_which_compiler_reads_it(tmp_path):
    header = """
        #include <cmath>
        #include <functional>
        enum Codec { Plain,
        #if %s
          Fast,
        #endif
          Slow };
        inline bool is_slow(Codec codec) { return codec == Slow; }
    """
    write(tmp_path, {"m.h": header % "__GNUC__ >= 7"})
    assert "warning" not in bindwright("build", "m.h", cwd=tmp_path)
    assert value(tmp_path, "m.is_slow(m.Codec.Slow), int(m.Codec.Fast)") == "True 1"
    write(tmp_path, {"m.h": header % "!defined(__clang__)"})
    assert "disagree on the size, offset or value of Slow" in bindwright("generate", "m.h", cwd=tmp_path)


def test_private_fields_that_the_compiler_has_in_another_order(tmp_path):
    header = """
        class Pair {
          unsigned flag : 1;
        #if __has_builtin(__builtin_assume)  // only clang has
          void* first; long second;
        #else
          long second; void* first;
        #endif
        };
    """
    write(tmp_path, {"m.h": header})
    assert "value of Pair::first, Pair::second, so" in bindwright("generate", "m.h", cwd=tmp_path, env={"CXX": "g++"})


def test_a_header_named_like_one_of_the_systems(tmp_path):
    write(tmp_path, {"include/error.h": "inline int value() { return 42; }"})
    bindwright("build", "include/error.h", "--module", "m", cwd=tmp_path)
    assert value(tmp_path) == "42"


def test_a_header_that_is_a_link_is_bound(tmp_path):
    write(tmp_path, {"real/part.h": "inline void part() {}", "include/m.h": '#include "part.h"\n'})
    (tmp_path / "include/part.h").symlink_to("../real/part.h")
    bindwright("generate", "include/m.h", cwd=tmp_path)
    assert [row["name"] for row in report(tmp_path / "generated", "m")] == ["part"]


@pytest.mark.system
def test_a_module_with_the_old_string_abi_shares_a_process(tmp_path):
    old = '#define _GLIBCXX_USE_CXX11_ABI 0\n#include <string>\nstruct B { std::string s = "old"; };'
    write(tmp_path, {"src/a.h": "struct A { int n = 1; };", "src/b.h": old})
    for header in ("src/a.h", "src/b.h"):
        bindwright("build", header, cwd=tmp_path)
    python("import a, b; assert (a.A().n, b.B().s) == (1, 'old')", tmp_path / "build")
