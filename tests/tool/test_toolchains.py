"""The standard library, the sysroot and the Python are those that were asked for, or a message says why not."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from bindwright.library import system
from bindwright.library.command_line import read_command_line
from bindwright.library.fetching import from_conda
from bindwright.progress import Progress
from projects import library, value, write
from running import bindwright, python, report

SOURCES_OF_FLAGS = ["--flag", "CXXFLAGS", "compile_commands.json", pytest.param("pkg-config", marks=pytest.mark.system)]


def given_by(source, flags, folder):
    """Return the options and the environment that give bindwright these flags."""
    entry = {"directory": str(folder), "file": "m.cc", "command": f"c++ {flags} -c m.cc"}
    package = f"Name: m\nDescription: d\nVersion: 1\nCflags: {flags}\n"
    write(folder, {"m.cc": "", "compile_commands.json": json.dumps([entry]), "m.pc": package})
    return {
        "--flag": ([f"--flag={word}" for word in shlex.split(flags)], {}),
        "CXXFLAGS": ([], {"CXXFLAGS": flags}),
        "compile_commands.json": (["--compile-commands", "."], {}),
        "pkg-config": (["--pkg-config", "m"], {"PKG_CONFIG_PATH": str(folder)}),
    }[source]


def test_the_last_choice_of_each_kind_counts():
    words = shlex.split("-stdlib=libstdc++ --sysroot /a --sysroot=../s -isysroot h --stdlib libc++ --gcc-toolchain=g")
    line = read_command_line(words, Path("/p/b"))
    assert list(line.system.values()) == [
        "-stdlib=libc++",
        "--sysroot=/p/s",
        "-isysroot/p/b/h",
        "--gcc-toolchain=/p/b/g",
    ]
    assert not line.flags and not line.unknown


@pytest.mark.parametrize("source", SOURCES_OF_FLAGS)
def test_a_sysroot_gives_headers_and_libraries(tmp_path, source):
    """This one is the system's own, with one more library."""
    write(
        tmp_path,
        {"src/m.h": "#include <sdk.h>\nint value(Level);", "root/usr/local/include/sdk.h": "using Level = int;"},
    )
    root = tmp_path / "root"
    library(root, "usr/lib/libsdk.a", "int value(int) { return 1; }")
    for path in [
        Path("/usr/include"),
        *Path("/").glob("lib*"),
        *Path("/usr").glob("lib64"),
        *Path("/usr/lib").iterdir(),
    ]:
        (root / path.relative_to("/")).symlink_to(path)
    options, env = given_by(source, "--sysroot=root", tmp_path)
    assert "warning" not in bindwright("generate", "src/m.h", "-lsdk", *options, cwd=tmp_path, env=env)
    assert [(row["name"], row["status"]) for row in report(tmp_path / "generated", "m")] == [("value", "bound")]


@pytest.mark.system
@pytest.mark.parametrize("source", SOURCES_OF_FLAGS)
def test_a_library_that_uses_libcxx(tmp_path, source):
    write(tmp_path, {"src/m.h": "#include <string>\nstd::string value(std::string start);"})
    code = '#include <string>\nstd::string value(std::string start) { return start + "c++"; }'
    library(tmp_path, "libtext.so", code, "-stdlib=libc++", compiler="clang++")
    options, env = given_by(source, "-stdlib=libc++", tmp_path)
    output = bindwright("build", "src/m.h", "-L.", "-ltext", *options, cwd=tmp_path, env=env | {"CXX": "clang++"})
    assert "warning" not in output and value(tmp_path, "m.value('lib')") == "libc++"


@pytest.mark.system
@pytest.mark.parametrize("standard_library", ["libstdc++", "libc++"])
def test_a_class_that_is_all_in_its_header_is_the_librarys_class(tmp_path, standard_library):
    header = """
        #include <stdexcept>
        struct Refused : std::runtime_error { using runtime_error::runtime_error; };
        struct Shape { virtual ~Shape() = default; };
        struct Circle : Shape {};
        void refuse();
        Shape& some_shape();
        inline bool is_circle(Shape& shape) { return dynamic_cast<Circle*>(&shape); }
        inline bool catches() { try { refuse(); } catch (Refused&) { return true; } return false; }
    """
    write(tmp_path, {"m.h": header})
    code = '#include "m.h"\nvoid refuse() { throw Refused("no"); }\nShape& some_shape() { static Circle c; return c; }'
    flag = f"-stdlib={standard_library}"
    library(tmp_path, "libshapes.so", code, flag, compiler="clang++")
    bindwright("build", "m.h", "-L.", "-lshapes", f"--flag={flag}", cwd=tmp_path, env={"CXX": "clang++"})
    script = """
        import m, pytest
        assert type(m.some_shape()) is m.Circle and m.is_circle(m.some_shape()) and m.catches()
        with pytest.raises(m.Refused):
            m.refuse()
    """
    python(script, tmp_path / "build")


@pytest.mark.system
@pytest.mark.parametrize(("standard", "expected"), [("c++17", "old"), ("c++2b", "new")])
def test_libcxx_has_what_cpp17_removed_only_in_cpp17(tmp_path, standard, expected):
    header = """
        #include <memory>
        #ifdef _LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR
        inline int is_old() { return *std::auto_ptr<int>(new int(1)); }
        #else
        inline int is_new() { return 1; }
        #endif
    """
    write(tmp_path, {"m.h": header})
    bindwright("generate", "m.h", "--std", standard, "--flag=-stdlib=libc++", cwd=tmp_path, env={"CXX": "clang++"})
    assert [row["name"] for row in report(tmp_path / "generated", "m")] == [f"is_{expected}"]


@pytest.mark.system
def test_gcc_and_the_choice_of_a_standard_library(tmp_path):
    write(tmp_path, {"m.h": "inline void f() {}"})
    gcc = {"CXX": "g++"}
    assert "warning" not in bindwright("generate", "m.h", "--flag=-stdlib=libstdc++", cwd=tmp_path, env=gcc)
    assert "CXX=clang++" in bindwright("generate", "m.h", "--flag=-stdlib=libc++", cwd=tmp_path, env=gcc, status=1)


@pytest.mark.system
def test_a_library_that_needs_a_newer_libstdcxx(tmp_path):
    folder = from_conda(["libstdcxx"], Progress()) / "lib"
    usual = system.usual_library(sys.executable, "libstdc++.so.6")
    added = {*system.symbol_table(folder / "libstdc++.so.6").defined} - {*system.symbol_table(usual).defined}
    symbol = max(name for name in added if name.startswith("_ZN"))
    code = f'extern "C" void {symbol}(); int value() {{ auto* volatile newer = {symbol}; return newer != nullptr; }}'
    library(tmp_path, "libnew.so", code, "-xnone", folder / "libstdc++.so.6")
    write(tmp_path, {"m.h": "int value();"})
    assert "would not import" in bindwright("build", "m.h", "-L.", "-lnew", cwd=tmp_path, status=1)

    assert f"the older {usual}" in bindwright("build", "m.h", "-L.", "-L", folder, "-lnew", cwd=tmp_path)
    assert value(tmp_path) == "1"
    script = """
        import ctypes, pytest
        ctypes.CDLL("libstdc++.so.6")
        with pytest.raises(ImportError, match="import m before it"):
            import m
    """
    python(script, tmp_path / "build")


@pytest.mark.parametrize("kind", ["plain", "lto", "archive", "thin archive"])
def test_symbols_of_each_kind_of_file(tmp_path, kind):
    code = 'extern "C" { int needed(); inline int shared = 1; int given() { return needed() + ++shared; } }'
    command = ["c++", "-std=c++17", "-xc++", "-", "-c", "-o", "a.o", *["-flto"] * (kind == "lto")]
    subprocess.run(command, input=code, text=True, cwd=tmp_path, check=True)
    path = tmp_path / ("a.a" if "archive" in kind else "a.o")
    if "archive" in kind:
        subprocess.run(["ar", "rcsT" if "thin" in kind else "rcs", path, "a.o"], cwd=tmp_path, check=True)
    table = system.symbol_table(path)
    assert {"given", "shared"} <= {*table.defined} and "needed" in table.undefined
    assert system.mergeable_symbols([path]) == {"shared"}


@pytest.mark.system
def test_old_binutils(tmp_path):
    """Before 2.37, nm lacks some options."""
    old = from_conda(["binutils_impl_linux-64=2.36.1"], Progress()) / "bin" / "x86_64-conda-linux-gnu-nm"
    write(tmp_path, {"m.h": "int value(); int absent();", "tools/empty": ""})
    (tmp_path / "tools" / "nm").symlink_to(old)
    library(tmp_path, "libone.a", "int value() { return 1; }")
    bindwright("build", "m.h", "-L.", "-lone", cwd=tmp_path, env={"PATH": f"{tmp_path}/tools:{os.environ['PATH']}"})
    assert value(tmp_path, "m.value(), hasattr(m, 'absent')") == "1 False"


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("sys.platform = 'darwin'", "darwin"),
        ("sys.platform = 'win32'; del os.fork, os.sched_getaffinity, signal.SIGKILL", "win32"),
        ("sys.maxsize = 2**31 - 1", "32-bit"),
        ("platform.libc_ver = lambda: ('musl', '1.2')", "another C library"),
    ],
)
def test_an_unsupported_system_is_the_first_message(tmp_path, change, named):
    """The header does not exist, and that is not what is said."""
    start = f"import os, platform, signal, sys, bindwright, bindwright.api, bindwright.cli; {change}; "
    for call in ("bindwright.cli.main(['build', 'gone.h'])", "bindwright.load('gone.h')"):
        done = subprocess.run([sys.executable, "-c", start + call], capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == 1 and "runs only on 64-bit Linux" in done.stderr and named in done.stderr
        assert "no such header" not in done.stderr and not list(tmp_path.iterdir())


@pytest.mark.system
def test_a_python_that_is_too_old(tmp_path):
    write(tmp_path, {"m.h": "inline void f() {}"})
    old = from_conda(["python=3.10"], Progress()) / "bin" / "python"
    assert "CPython 3.11 or later" in bindwright("build", "m.h", "--python", old, cwd=tmp_path, status=1)
