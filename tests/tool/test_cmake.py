"""The CMake function builds the program that CMake builds."""

import os
import subprocess
import sys

import pytest
from projects import library, write
from running import bindwright, python

pytestmark = pytest.mark.system

PROJECT = {
    "core/m.h": """
        #include <string>
        struct Account {
          Account();
        #ifndef NDEBUG
          long checks;
        #endif
          long balance;
        };
        consteval int needs_cpp20() { return 1; }
        inline std::string settings() { return std::string(TEXT) + char(FROM_OPTION) + char(FROM_FOLDER); }
    """,
    "core/m.cc": """
        #include "m.h"
        int low(), part(), outside();
        Account::Account() : balance(low() + part() + outside()) {}
    """,
    "core/low.cc": "int base = 100; int low() { return base; }",
    "core/part.cc": "int more = 20; int part() { return more; }",
    "core/CMakeLists.txt": r"""
        string(APPEND CMAKE_CXX_FLAGS " -DFROM_FOLDER=99")
        add_library(low STATIC low.cc)
        add_library(part OBJECT part.cc)
        add_library(outside SHARED IMPORTED)
        set_target_properties(outside PROPERTIES IMPORTED_LOCATION "${CMAKE_SOURCE_DIR}/lib/liboutside.so")
        add_library(core STATIC m.cc)
        add_library(my::core ALIAS core)
        target_link_libraries(core PUBLIC $<BUILD_INTERFACE:low> PRIVATE part outside)
        target_compile_features(core PRIVATE cxx_std_20)
        target_compile_definitions(core PUBLIC "TEXT=\"it's $<CONFIG> \"")
        target_compile_options(core PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-D FROM_OPTION=98>")
    """,
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.18)
        project(m C CXX)
        add_subdirectory(core)
        find_package(bindwright REQUIRED)
        bindwright_add_module(m TARGET my::core HEADERS core/m.h)
    """,
}


@pytest.mark.parametrize(
    ("generator", "configuration"), [("Unix Makefiles", "Release"), ("Ninja Multi-Config", "Debug")]
)
def test_flags_and_libraries_of_every_shape(tmp_path, generator, configuration):
    folder = tmp_path / "a project"
    write(folder, PROJECT)
    library(folder, "lib/liboutside.so", "int outside() { return 3; }", "-Wl,-soname,liboutside.so")
    env = os.environ | {"PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    settings = [f"-Dbindwright_DIR={bindwright('cmake-dir').strip()}", f"-DCMAKE_BUILD_TYPE={configuration}"]
    for arguments in (["-B", "out", "-G", generator, *settings], ["--build", "out", "--config", configuration]):
        done = subprocess.run(["cmake", *arguments], cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0 and "warning:" not in done.stdout + done.stderr, done.stdout + done.stderr
    printed = python("import m; print(m.Account().balance, m.settings())", folder / "out" / "python")
    assert printed == f"123 it's {configuration} bc\n"
