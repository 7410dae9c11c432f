"""A build is never stale, survives being stopped, and reads files as people save them."""

import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import bindwright as api
import pytest
from projects import value, write
from running import ROOT, bindwright, report


def test_every_input_is_noticed(tmp_path):
    def library(n):
        source = f"int linked() {{ return {n}; }}"
        subprocess.run(
            ["c++", "-xc++", "-fPIC", "-c", "-", "-o", "l.o"], input=source, text=True, cwd=tmp_path, check=True
        )
        subprocess.run(["ar", "rcs", "libl.a", "l.o"], cwd=tmp_path, check=True)

    def build(*more, **env):
        return bindwright("build", "m.h", "-L.", "-ll", *more, cwd=tmp_path, env=env)

    (tmp_path / "m.h").write_text(
        '#include "deep.h"\nint linked();\ninline int value() { return DEEP + FLAG + linked(); }'
    )
    (tmp_path / "deep.h").write_text("#define DEEP 1\n")
    library(100)
    build("-DFLAG=10")
    build("-DFLAG=10")
    assert value(tmp_path) == "111" and "Reading" not in build("-DFLAG=10")
    (tmp_path / "deep.h").write_text("#define DEEP 2\n")
    os.utime(tmp_path / "deep.h", (1, 1))
    build("-DFLAG=10")
    assert value(tmp_path) == "112"
    library(200)
    build("-DFLAG=20")
    assert value(tmp_path) == "222"
    next((tmp_path / "build" / "m").glob("*.so")).unlink()
    build("-DFLAG=20")
    assert value(tmp_path) == "222"


def test_a_header_that_appears_or_is_in_an_odd_folder_is_noticed(tmp_path):
    header = """
        #include <lib/d.h>
        int linked();
        inline int value() {
        #if __has_include(<lib/extra.h>)
          return -1;
        #endif
          return D + linked();
        }
    """
    source = '#include "private.h"\nint linked() { return N; }'
    write(tmp_path, {"src/m.h": header, "first/lib/other.h": "", "a;b/m.cc": source})
    for change, expected in [
        ({"second/lib/d.h": "#define D 1", "a;b/private.h": "#define N 10"}, "11"),
        ({"first/lib/d.h": "#define D 2"}, "12"),
        ({"a;b/private.h": "#define N 20"}, "22"),
        ({"second/lib/extra.h": ""}, "-1"),
    ]:
        write(tmp_path, change)
        bindwright("build", "src/m.h", "-Ifirst", "-Isecond", "--source", "a;b/m.cc", cwd=tmp_path)
        assert value(tmp_path) == expected


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_next_build_is_right_after_an_early_stop(tmp_path, stop):
    command = [sys.executable, "-m", "bindwright", "build", "m.h"]
    for step in range(1, 7):
        (tmp_path / "m.h").write_text(f"inline int value() {{ return {step}; }}")
        with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL) as process:
            time.sleep(0.07 * step)
            os.killpg(process.pid, stop)
        racers = [subprocess.Popen(command, cwd=tmp_path) for _ in range(2)]
        assert [racer.wait() for racer in racers] == [0, 0] and value(tmp_path) == str(step)


def files_in(package):
    paths = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {str(path.relative_to(package)): path.read_bytes() for path in paths}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stop_while_publishing_leaves_one_whole_package(tmp_path, stop):
    package = tmp_path / "build" / "m"

    def build(name, number):
        # Each namespace has a stub, so the new package both adds a file and drops one.
        namespaces = "".join(f"namespace {each} {{ inline void f() {{}} }}\n" for each in (name, "kept"))
        (tmp_path / "m.h").write_text(f"{namespaces}inline int value() {{ return {number}; }}\n")
        bindwright("build", "m.h", cwd=tmp_path)
        shutil.copytree(package, tmp_path / name)
        return files_in(package)

    old, new = build("before", 1), build("after", 2)
    # The list of files names those of both packages while one replaces the other.
    names = sorted({*old, *new} - {".bindwright-files"})
    script = Path(__file__).with_name("stop_while_publishing.py")
    mixtures = []
    for changes in itertools.count(1):
        shutil.rmtree(package)
        shutil.copytree(tmp_path / "before", package)
        command = [sys.executable, script, str(stop.value), str(changes), "build", "m.h"]
        done = subprocess.run(command, cwd=tmp_path, start_new_session=True, capture_output=True, text=True)
        if not done.stdout.startswith("stopped"):
            break
        moment, left = done.stdout.splitlines()[0], files_in(package)
        assert value(tmp_path) in ("1", "2"), moment
        assert [name for name in names if left.get(name) not in (old.get(name), new.get(name))] == [], moment
        if not any(all(left.get(name) == whole.get(name) for name in names) for whole in (old, new)):
            mixtures.append(moment)
        if changes % 3 == 0:  # a sample, since neighbouring stops leave much the same to clear up
            bindwright("build", "m.h", cwd=tmp_path)
            assert files_in(package) == new, moment
    assert done.returncode == 0 and files_in(package) == new, done.stderr
    assert changes > 2, "the script no longer sees the package being written"
    assert not mixtures, "some files are old and some new:\n" + "\n".join(mixtures)


def test_files_as_people_save_them(tmp_path):
    header = '/// Größe "*/" {{ x }}\n#define TEXT "*/ {% x %} \\" ??/"\n'
    header += "inline int value(int größe = 3) { return größe; }\nstruct Café { int é = 1; };\n"
    preset = 'module = "m"\nheaders = ["m.h"]\n[library]\nsources = ["a $b.cc"]\n'
    made = []
    for name, encoding, newline in [("clean", "utf-8", "\n"), ("é $HOME, it's #1: x", "utf-8-sig", "\r\n")]:
        folder = tmp_path / name
        folder.mkdir()
        for file, text in (("m.h", header), ("bindwright.toml", preset), ("a $b.cc", '#include "m.h"\n')):
            (folder / file).write_text(text, encoding=encoding, newline=newline)
        with open(folder / "m.h", "ab") as file:
            file.write("// Maß\ninline void latin() {}\n".encode("utf-8" if name == "clean" else "latin-1"))
        bindwright("build", ".", cwd=folder)
        shutil.copytree(folder / "build", tmp_path / "build", dirs_exist_ok=True)
        made.append(
            {path.name: path.read_bytes() for path in (folder / "build" / "m").rglob("*.*") if path.suffix != ".so"}
        )
        assert (
            value(tmp_path, "m.value(größe=4), m.Café().é, m.TEXT, m.latin.__doc__[-3:]") == '4 1 */ {% x %} " ??/ Maß'
        )
        compile(made[-1]["__init__.pyi"], "stub", "exec")
    assert made[0] == made[1]


def test_a_c_library_with_no_guards_and_its_compile_commands(tmp_path):
    (tmp_path / "m.h").write_text("#ifdef WANTED\nint value(void);\nint first(const int* restrict values);\n#endif\n")
    (tmp_path / "m.c").write_text("int value(void) { int class = 5; return class; }\n")
    commands = [{"directory": str(tmp_path), "file": "m.c", "command": "cc -D WANTED -c m.c"}]
    (tmp_path / "compile_commands.json").write_text(json.dumps(commands))
    bindwright("build", "m.h", "--source", "m.c", "--compile-commands", ".", cwd=tmp_path)
    assert value(tmp_path) == "5"
    bindwright("init", "m.h", "--source", "m.c", "--compile-commands", ".", cwd=tmp_path)
    assert "bound as m.value()" in bindwright("explain", ".", "value", cwd=tmp_path)


def test_a_system_header_brings_in_the_folder_of_its_own_name(tmp_path):
    (tmp_path / "m").mkdir()
    (tmp_path / "m.h").write_text("#include <m/part.h>\n#include <other.h>\n")
    (tmp_path / "m" / "part.h").write_text("inline int value() { return 1; }\n")
    (tmp_path / "other.h").write_text("inline int other() { return 2; }\n")
    bindwright("generate", "m.h", "--out", "out", cwd=tmp_path, env={"CPLUS_INCLUDE_PATH": str(tmp_path)})
    assert [row["name"] for row in report(tmp_path / "out", "m")] == ["value"]


def test_check_passes_elsewhere_and_shows_each_change(tmp_path):
    for folder in ("headers", "generated"):
        shutil.copytree(ROOT / folder / "example", tmp_path / folder / "example")
    assert "up to date" in bindwright("check", cwd=tmp_path)
    header, preset = (tmp_path / "headers" / "example" / name for name in ("warehouse.h", "bindwright.toml"))
    header.write_text(header.read_text().replace("double weight() const", "float weight() const"))
    assert '+  {"method weight(self: Self ref const) -> f32"' in bindwright("check", cwd=tmp_path, status=1)
    preset.write_text(preset.read_text().replace("create_shelf", "new_shelf"))
    report = tmp_path / "generated" / "example" / "example" / "report.json"
    report.write_text(report.read_text().replace('"libclang": "', '"libclang": "0.'))
    output = bindwright("check", cwd=tmp_path, status=1)
    assert (
        "added: new_shelf(" in output and "removed: create_shelf(" in output and "toolchain may be the cause" in output
    )


def test_check_notices_a_template(tmp_path):
    shutil.copytree(ROOT / "generator" / "bindwright", tmp_path / "bindwright")
    template = tmp_path / "bindwright" / "templates" / "module.cc.j2"
    template.write_text(template.read_text() + "// changed\n")
    output = bindwright("check", "example", "--out", ROOT / "generated" / "example", cwd=tmp_path, status=1)
    assert "+// changed" in output


def test_presets_inherit_and_the_api_does_what_the_commands_do(tmp_path):
    (tmp_path / "bindwright.toml").write_text(
        'inherit = "example"\nmodule = "m"\n[[rule]]\nmatch = "**::CreateShelf"\nname = "mine"\n'
    )
    assert api.build(tmp_path, tmp_path / "build").bound > 30 and value(tmp_path, "len(m.mine(1))") == "0"
    api.generate(tmp_path, tmp_path / "out")
    assert api.check(tmp_path, tmp_path / "out") == "" and "m.mine" in api.explain(tmp_path, "CreateShelf")
    with pytest.raises(api.BindwrightError, match="no such header"):
        api.generate("nope.h", tmp_path)
    assert "release_gil" in json.loads(bindwright("schema"))["$defs"]["Rule"]["properties"]


@pytest.mark.system
def test_ccache_hits_across_two_checkouts(tmp_path):
    env = {"CXX_LAUNCHER": "ccache", "CCACHE_DIR": str(tmp_path / "cache"), "CCACHE_BASEDIR": str(tmp_path)}
    for checkout in ("one", "two"):
        shutil.copytree(ROOT / "headers" / "example", tmp_path / checkout, copy_function=shutil.copy2)
        subprocess.run(["ccache", "--zero-stats"], env=os.environ | env, check=True)
        bindwright("build", ".", cwd=tmp_path / checkout, env=env)
    stats = subprocess.check_output(["ccache", "--print-stats"], env=os.environ | env, text=True)
    counts = dict(line.split("\t") for line in stats.splitlines())
    assert counts["cache_miss"] == "0" and int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"]) == 2


def test_what_libclang_answered_is_kept_until_a_header_changes(tmp_path):
    def bound(rules=""):
        write(tmp_path, {"bindwright.toml": f'module = "m"\nheaders = ["m.h"]\n{rules}'})
        bindwright("generate", ".", cwd=tmp_path, env={"BINDWRIGHT_CACHE": str(tmp_path / "cache")})
        return {row["name"] for row in report(tmp_path / "generated", "m") if row["status"] == "bound"}

    def trials():
        return {*(tmp_path / "cache" / "trials").iterdir()}

    header = """
        #if __has_include("complete.h")
        struct Item { int n; };
        #else
        struct Item {};
        #endif
        template <class T> struct Box { int get() { return T().n; } };
        using Items = Box<Item>;
    """
    write(tmp_path, {"m.h": textwrap.dedent(header) + "".join(f"inline void f{n}() {{}}\n" for n in range(8000))})
    assert "Box<Item>::get" not in bound()
    before = trials()
    assert "f0" not in bound('[[rule]]\nmatch = "f0"\nskip = true')
    assert 0 < len(trials() - before) <= len(before) / 2
    write(tmp_path, {"complete.h": ""})
    assert "Box<Item>::get" in bound()


@pytest.mark.parametrize("refusing", ["both", "the compiler"])
def test_an_error_in_an_implicit_assignment_costs_only_its_users(tmp_path, refusing):
    """Neither says which line needed the assignment. Only the compiler is given -O2."""
    header = f"""
        template <class T> struct Array {{
          Array& operator=(const Array&) {{ fill(); return *this; }}
         private:
          void fill() {{
        #if {"1" if refusing == "both" else "defined(__OPTIMIZE__)"}
            T::missing();
        #endif
          }}
        }};
        template <class T> struct Map {{ Array<T> keys; }};
        struct First {{ Map<int> map; int n = 1; }};
        struct Second {{ virtual ~Second() = default; virtual int n() {{ return 2; }} protected: Map<int> map; }};
        inline int value() {{ return 3; }}
    """
    write(tmp_path, {"m.h": header})
    output = bindwright("build", "m.h", cwd=tmp_path)
    assert ("Looking for" in output) == (refusing == "the compiler")
    assert value(tmp_path, "m.First().n, m.Second().n(), m.value(), m.First().map is not None") == "1 2 3 True"


def test_plain_fields_need_no_code(tmp_path):
    write(
        tmp_path, {"m.h": "struct Point { double x = 1; bool on = true; };\nstruct Line { Point start; short n = 2; };"}
    )
    bindwright("build", "m.h", cwd=tmp_path)
    code = "".join(path.read_text() for path in (tmp_path / "build").glob(".bindwright-build/m/shard*.cc"))
    assert re.findall(r"static void bw_\w+?_([gs]et_[a-z]+)_", code) == ["set_start"]
    assert value(tmp_path, "m.Line().start.x, m.Line().start.on, m.Line().n") == "1.0 True 2"


def test_a_signal_to_stop_is_not_taken_for_a_crash(tmp_path):
    """The header is a pipe that nothing writes to, so the build waits there."""
    write(tmp_path, {"m.h": '#include "endless.h"'})
    os.mkfifo(tmp_path / "endless.h")
    command = [sys.executable, "-m", "bindwright", "build", "m.h"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, stderr=subprocess.PIPE, text=True) as process:
        assert "Reading the headers" in process.stderr.readline()
        os.killpg(process.pid, signal.SIGTERM)
        assert process.stderr.read() == "interrupted\n" and process.wait() == 128 + signal.SIGTERM
