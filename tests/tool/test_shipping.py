"""Stubs, projects, wheels and CMake."""

import os
import re
import subprocess
import sys

import pytest
from running import ROOT, bindwright, python

EXAMPLES = ROOT / "docs" / "examples"


def run(*command, cwd=None, env=None, status=0):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout[-5000:] + done.stderr[-3000:]
    return done.stdout


def mypy(folder, scratch, *scripts, status=0):
    return run(
        sys.executable, "-m", "mypy", "--strict", *scripts, cwd=scratch, env={"PYTHONPATH": str(folder)}, status=status
    )


def stubtest(folder, module, scratch):
    run(
        sys.executable,
        "-m",
        "mypy.stubtest",
        module,
        cwd=scratch,
        env={"PYTHONPATH": str(folder), "MYPYPATH": str(folder)},
    )


def blocks_in(page):
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(), re.DOTALL)


def environment_with(folder, *requirements):
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin" / "pip", "install", "--quiet", *requirements)
    return folder / "bin"


def test_stubs_accept_the_example_and_reject_a_wrong_call(example, tmp_path):
    assert "4.5 kg" in python(EXAMPLES / "warehouse.py", example)
    mypy(example, tmp_path, EXAMPLES / "warehouse.py")
    assert "call-overload" in mypy(example, tmp_path, "-c", "import example; example.Shelf('heavy')", status=1)
    stubtest(example, "example", tmp_path)


def test_help_is_readable(example):
    code = """
        import example, inspect, pydoc
        assert str(inspect.signature(example.Shelf().remove)) == "(name: str | bytes) -> None"
        assert "Item(name='tea', weight=1.0, zone=<Zone.Dry: 0>)" == repr(example.Item("tea"))
        print(pydoc.render_doc(example, renderer=pydoc.plaintext))
    """
    text = python(code, example)
    assert "Holds items, up to a weight." in text and "item: What to store." in text and "In kilograms." in text


@pytest.mark.full
def test_stubs_of_the_big_presets(whole_tensorflow, whole_onnx, tmp_path):
    mypy(whole_onnx, tmp_path, *EXAMPLES.glob("*_*.py"))
    stubtest(whole_onnx, "onnx_cpp", tmp_path)


@pytest.mark.system
def test_the_tutorial(tmp_path):
    """Each block of the tutorial is a file, if its first line names one, or else commands."""
    tools = environment_with(
        tmp_path / "env", f"bindwright @ git+file://localhost{ROOT}" if "CI" in os.environ else ROOT, "build"
    )
    project = tmp_path / "project"
    project.mkdir()
    env = {"PATH": f"{tools}:{os.environ['PATH']}"}
    for language, block in blocks_in("tutorial"):
        if named := re.match(r"(?://|#) (?:at the end of )?([\w.]+)\n", block):
            with open(project / named[1], "a") as file:
                file.write(block)
        elif language == "sh":
            run("bash", "-ec", block, cwd=project, env=env)
    run(tools / "bindwright", "wheel", "example", cwd=tmp_path)
    clean = environment_with(
        tmp_path / "clean", *tmp_path.glob("dist/example*.whl"), *project.glob("dist/*manylinux*.whl")
    )
    run("rm", "-r", project, tmp_path / "env")
    assert "4.5 kg" in run(clean / "python", EXAMPLES / "warehouse.py")
    assert run(clean / "python", "-c", "import tally; print(tally.Tally().count('a'))") == "0\n"


@pytest.mark.system
def test_the_references_python(tmp_path):
    script = dict(blocks_in("reference"))["python"] + "print(summary.module, summary.bound > 300)"
    assert run(sys.executable, "-c", script, cwd=tmp_path) == "xml2 True\n"
    python("import xml2; assert xml2.XMLDocument().Parse('<a/>') == xml2.XML_SUCCESS", tmp_path / "build")


@pytest.mark.system
def test_the_references_cmake(tmp_path):
    (tmp_path / "include").mkdir()
    header = tmp_path / "include" / "tally.h"
    header.write_text("int linked(); inline int value() { return linked() + FROM_TARGET; }")
    (tmp_path / "tally.cc").write_text("int linked() { static int n = 10; return n; }")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(tally CXX)
        add_library(tally_core tally.cc)
        target_include_directories(tally_core PUBLIC include)
        target_compile_definitions(tally_core PUBLIC FROM_TARGET=1)
        {dict(blocks_in("reference"))["cmake"]}
    """)
    env = {"PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    run("cmake", "-B", "out", f"-Dbindwright_DIR={bindwright('cmake-dir').strip()}", cwd=tmp_path, env=env)
    for expected in (11, 9):
        run("cmake", "--build", "out", cwd=tmp_path)
        python(f"import tally; assert tally.value() == {expected}", tmp_path / "out" / "python")
        header.write_text(header.read_text().replace("+", "-"))


@pytest.mark.parametrize(
    ("preset", "script"),
    [
        pytest.param("onnx", "onnx_model.py", marks=pytest.mark.full),
        pytest.param("tensorflow", "tf_fit.py", marks=pytest.mark.slow),
    ],
)
def test_a_big_wheel_works_where_nothing_else_is(preset, script, tmp_path):
    bindwright("wheel", preset, "--out", tmp_path)
    clean = environment_with(tmp_path / "clean", *tmp_path.glob("*.whl"))
    loaded = run(
        clean / "python",
        "-c",
        f"import runpy; runpy.run_path('{EXAMPLES / script}'); print(open('/proc/self/maps').read())",
    )
    libraries = re.findall(rf"\S*lib{preset}\S*", loaded)
    assert libraries and all(path.startswith(str(tmp_path)) for path in libraries)
