"""Contracts as people meet them: in the report, in `explain` and `check`, and from source files."""

import json
import subprocess
import textwrap

import pytest
from running import bindwright, python, report

HEADER = """
#ifndef ZOO_H
#define ZOO_H
struct Animal { Animal(); ~Animal(); int legs = 4; };
struct Hidden;
int animals();
Animal* create_animal();
void measure(const Animal& animal, int* legs);
class Pen { public: Pen(); ~Pen(); void house(Animal* animal); private: struct Impl; Impl* impl_; };
#endif
"""
SOURCE = """
#include "zoo.h"
#include <memory>
#include <vector>
static int alive;
Animal::Animal() { ++alive; }
Animal::~Animal() { --alive; }
int animals() { return alive; }
Animal* create_animal() { return new Animal; }
void measure(const Animal& animal, int* legs) { *legs = animal.legs; }
struct Pen::Impl { std::vector<std::unique_ptr<Animal>> all; };
Pen::Pen() : impl_(new Impl) {}
Pen::~Pen() { delete impl_; }
void Pen::house(Animal* animal) { impl_->all.emplace_back(animal); }
"""
USE = """
    import zoo
    assert zoo.measure(zoo.create_animal()) == 4 and zoo.animals() == 0
    pen, animal = zoo.Pen(), zoo.Animal()
    pen.house(animal)
    assert animal.legs == 4
    del pen, animal
    assert zoo.animals() == 0
"""
LINKED = ("zoo.h", "-L", ".", "-l", "zoo")
PRESET = 'module = "zoo"\nheaders = ["zoo.h"]\n[library]\nlib_dirs = ["."]\nlink = ["zoo"]\n'
OWNED = {"of": "result", "key": "owned", "value": True, "evidence": "body"}


@pytest.fixture
def zoo(tmp_path):
    (tmp_path / "zoo.h").write_text(HEADER)
    (tmp_path / "zoo.cc").write_text(SOURCE)
    subprocess.run(["c++", "-shared", "-fPIC", "zoo.cc", "-o", "libzoo.so"], cwd=tmp_path, check=True)
    return tmp_path


def rows(out):
    return {row["name"]: row for row in report(out, "zoo")}


def test_sources_that_are_only_read_give_the_right_program(zoo):
    bindwright("build", *LINKED, "--read", "zoo.cc", cwd=zoo)
    python(USE, zoo / "build")


@pytest.mark.parametrize(
    "target",
    [("zoo.h", "--source", "zoo.cc"), (*LINKED, "--compile-commands", "compile_commands.json"), (".",)],
    ids=["source", "compile commands", "preset"],
)
def test_each_way_to_name_a_source(zoo, target):
    commands = [{"directory": str(zoo), "file": "zoo.cc", "command": "c++ -c zoo.cc"}]
    (zoo / "compile_commands.json").write_text(json.dumps(commands))
    (zoo / "bindwright.toml").write_text(PRESET + 'read = ["*.cc"]\n')
    bindwright("generate", *target, "--out", "out", cwd=zoo)
    assert OWNED in rows(zoo / "out")["create_animal"]["contract"]


def test_the_report_has_a_contract_for_each_callable_and_no_guard(zoo):
    bindwright("generate", *LINKED, "--out", "out", cwd=zoo)
    found = rows(zoo / "out")
    assert found["animals"]["contract"] == []
    assert OWNED | {"value": False, "evidence": "unknown"} in found["create_animal"]["contract"]
    assert "factory" in found["create_animal"]["note"]
    assert "opaque" in found["Hidden"]["note"] and "note" not in found["Animal"]
    assert "ZOO_H" not in found


def test_what_explain_prints_can_be_pasted(zoo):
    explained = bindwright("explain", *LINKED, "--read", "zoo.cc", "**", cwd=zoo)
    assert "result.owned = true  # body, zoo.cc:9: Animal* create_animal() { return new Animal; }" in explained
    rules = textwrap.dedent("\n".join(line for line in explained.splitlines() if line.startswith("    ")))
    (zoo / "bindwright.toml").write_text(PRESET + rules)
    assert "matches nothing" not in bindwright("build", ".", cwd=zoo)
    python(USE, zoo / "build")


def test_explain_lists_the_open_questions(zoo):
    unknown = bindwright("explain", *LINKED, "--unknown", cwd=zoo)
    assert "create_animal()" in unknown and "Pen::house" in unknown and "animals()" not in unknown
    assert "No function has an open question" in bindwright("explain", *LINKED, "--read=zoo.cc", "--unknown", cwd=zoo)


def test_check_lists_changed_contracts(zoo):
    arguments = (*LINKED, "--read", "zoo.cc", "--out", "out")
    bindwright("generate", *arguments, cwd=zoo)
    (zoo / "zoo.cc").write_text(SOURCE.replace("{ return new Animal; }", "{ static Animal one; return &one; }"))
    summary = bindwright("check", *arguments, cwd=zoo, status=1)
    assert "Contracts: 1 changed\n  create_animal()\n" in summary and "    - result.owned = true" in summary
