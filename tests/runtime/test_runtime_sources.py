"""The runtime's sources: how they depend on each other, and that they compile without a warning."""

import os
import re
import subprocess
from enum import Flag
from pathlib import Path

import pytest
from bindwright import vocabulary
from bindwright.compile.ninja import NinjaFile
from bindwright.compile.runtime import LAYERS, SOURCES, flags_that_matter, vocabulary_header
from running import bindwright, python

FILES = sorted(path.relative_to(SOURCES) for path in SOURCES.rglob("*") if path.is_file())
PYBIND11_INTERNALS = "objects/pybind11_internals.h"


def includes(file):
    return re.findall(r'^#include "(.*)"', (SOURCES / file).read_text(), re.MULTILINE)


def layer(file):
    return Path(file).parts[0]


def test_every_file_is_in_a_layer():
    assert {str(file.parent) for file in FILES} == set(LAYERS)


def test_includes_go_one_way():
    edges = [(file, header) for file in FILES for header in includes(file) if header != "vocabulary.h"]
    assert edges
    assert [(file, header) for file, header in edges if Path(header) not in FILES] == []
    assert [(file, header) for file, header in edges if LAYERS.index(layer(header)) > LAYERS.index(layer(file))] == []


def test_pybind11s_internals_stay_in_two_folders():
    users = [
        file for file in FILES if PYBIND11_INTERNALS in includes(file) or "detail::" in (SOURCES / file).read_text()
    ]
    assert set(map(layer, users)) == {"objects", "interop"}


@pytest.mark.parametrize(
    ("librarys", "users", "expected"),
    [
        ("-DA=1 -D_GLIBCXX_ASSERTIONS=1 -D_GLIBCXX_USE_CXX11_ABI=1 -mavx2", "-DB -UC -DNDEBUG -I/d -iquote/e", ""),
        ("-D_GLIBCXX_DEBUG -D_LIBCPP_ABI_VERSION=2", "", "-D_GLIBCXX_DEBUG -D_LIBCPP_ABI_VERSION=2"),
        ("", "-DB -O0 -UNDEBUG -D_TIME_BITS=64 -DPYBIND11_X", "-O0 -UNDEBUG -D_TIME_BITS=64 -DPYBIND11_X"),
        ("", "-DB -I/d -includeconfig.h", "-DB -I/d -includeconfig.h"),
        ("", "-nostdinc++ -I/libcxx", "-nostdinc++ -I/libcxx"),
    ],
)
def test_flags_that_call_for_another_runtime(librarys, users, expected):
    assert flags_that_matter(librarys.split(), users.split()) == expected.split()


def test_a_new_macro_does_not_compile_it_again(tmp_path):
    (tmp_path / "m.h").write_text("inline int total() { return FIRST + SECOND; }")
    for number in (1, 2):
        flags = f"{os.environ.get('CXXFLAGS', '')} -DSECOND={number}0"
        output = bindwright("build", "m.h", f"-DFIRST={number}", cwd=tmp_path, env={"CXXFLAGS": flags})
    assert "runtime" not in output
    assert python("import m; print(m.total())", tmp_path / "build") == "22\n"


def compiler_errors(code, folder):
    (folder / "vocabulary.h").write_text(vocabulary_header())
    command = ["c++", "-std=c++17", "-fsyntax-only", f"-iquote{folder}", f"-iquote{SOURCES}", "-x", "c++", "-"]
    source = f'#include "tables/flags.h"\nusing namespace bwrt;\n{code}'
    return subprocess.run(command, input=source, capture_output=True, text=True).stderr


def test_a_new_flag_needs_only_its_member(monkeypatch, tmp_path):
    code = """
        constexpr auto last = kUseFlagWords[kUseFlagCount - 1];
        static_assert(last.text == "brand_new" && last.member == UseFlag::BrandNew);
    """
    assert "BrandNew" in compiler_errors(code, tmp_path)
    names = [member.name for member in vocabulary.UseFlag]
    monkeypatch.setattr(vocabulary, "UseFlag", Flag("UseFlag", [*names, "BRAND_NEW"]))
    assert compiler_errors(code, tmp_path) == ""


def test_kinds_of_flag_cannot_be_mixed(tmp_path):
    assert compiler_errors("UseFlags flags = UseFlag::Ref | UseFlag::Const;", tmp_path) == ""
    assert "error" in compiler_errors("UseFlags flags = UseFlag::Ref | TypeFlag::ReadOnly;", tmp_path)
    assert "error" in compiler_errors("bool has = UseFlags().has_any(CallFlag::Static);", tmp_path)


@pytest.mark.system
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_compiles_without_warnings(compiler, tmp_path):
    """This is a real build, because some warnings come only from the optimiser."""
    (tmp_path / "one.h").write_text("inline int one() { return 1; }")
    env = {"CXX": compiler, "CXXFLAGS": "-Wall -Wextra -Werror", "BINDWRIGHT_CACHE": str(tmp_path / "cache")}
    bindwright("build", tmp_path / "one.h", "--out", tmp_path, env=env)
    (ninja_file,) = tmp_path.glob("cache/runtime/*/build.ninja")
    flags = ninja_file.read_text().split()
    assert "-Werror" in flags and "-w" not in flags
    read = NinjaFile(ninja_file.parent).files_read
    has_all_of_pybind11 = [any(path.endswith("/pybind11.h") for path in read(unit)) for unit in ("hot.o", "cold.o")]
    assert has_all_of_pybind11 == [False, True]
