"""Objects pass between a generated module, a hand-written pybind11 module, and another generated one."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pybind11
import pytest
from running import bindwright, python

HERE = Path(__file__).parent
COMPILER = [*shlex.split(os.environ.get("CXX", "c++")), *shlex.split(os.environ.get("CXXFLAGS", ""))]
HAND_WRITTEN = """
#include <pybind11/pybind11.h>
#include "zoo.h"
struct Loud : zoo::Visitor { int visit(const zoo::Leaf&) override { return 99; } };
PYBIND11_MODULE(hand, m) {
  static auto& stored = *new std::shared_ptr<zoo::Visitor>;
  m.def("store", [](std::shared_ptr<zoo::Visitor> visitor) { stored = visitor; });
  m.def("visit_stored", [] { return std::exchange(stored, nullptr)->read(); });
  pybind11::module_::import("zoo");
  m.def("read", [](const zoo::Leaf& leaf) { return leaf.read(); });
  m.def("same", [](zoo::Leaf* leaf) { return leaf; });
  m.def("copy", [](const zoo::Leaf& leaf) { return leaf; });
  m.def("eat", [](std::unique_ptr<zoo::Branch> branch) { return branch->read(); });
  m.def("same", [](zoo::Branch* branch) { return branch; });
  m.def("eat_tree", [](std::unique_ptr<zoo::Tree>) {});
  m.def("visit", [](std::unique_ptr<zoo::Visitor> visitor) { return visitor->read(); });
  m.def("share", [](std::shared_ptr<zoo::Leaf> leaf) { return leaf.use_count(); });
  m.def("turn", [](zoo::Season season) { return zoo::Season(1 - int(season)); });
  m.def("unique", [] { return std::make_unique<zoo::Leaf>(); });
  m.def("shared", [] { return std::make_shared<zoo::Leaf>(); });
  pybind11::classh<Loud, zoo::Visitor>(m, "Loud").def(pybind11::init<>());
}
"""


def build_by_hand(source, folder, pybind11_include):
    (folder / "hand.cc").write_text(source)
    includes = [f"-I{path}" for path in (HERE, pybind11_include, sysconfig.get_path("include"))]
    flags = ["-std=c++17", "-shared", "-fPIC", "-fvisibility=hidden", *includes]
    subprocess.run([*COMPILER, *flags, "hand.cc", "-o", "hand.so"], cwd=folder, check=True)


def test_with_a_hand_written_module(tmp_path):
    bindwright("build", HERE, "--out", tmp_path)
    build_by_hand(HAND_WRITTEN, tmp_path, pybind11.get_include())
    code = """
        import hand, pytest, zoo
        leaf, branch, tree = zoo.Leaf(), zoo.Branch(), zoo.Tree()
        assert hand.read(leaf) == hand.copy(leaf).read() == hand.read(branch.leaf) == 42
        same = hand.same(zoo.Leaf())
        assert same.read() == 42, "the result borrows from the argument, and is not taken for a new object"
        assert hand.same(branch) is branch
        with pytest.raises(ValueError):
            hand.eat_tree(tree)
        if USES_LIBCXX:  # which hides from us how that module would delete its object
            with pytest.raises(TypeError, match="cannot give it away"):
                tree.unique = hand.unique()
        else:
            tree.unique = hand.unique()
        branch.shared = hand.shared()
        assert hand.share(leaf) > 1 and tree.unique.read() == branch.shared.read() == 42
        assert hand.turn(zoo.Season.Wet) is zoo.Season.Dry
        lent = branch.leaf
        assert hand.eat(branch) == 126
        for use in (branch.read, lent.read, lambda: hand.read(lent), lambda: hand.read(zoo.Leaf.__new__(zoo.Leaf))):
            with pytest.raises(ValueError):
                use()
        class Mine(zoo.Visitor):
            def visit(self, leaf): return 7
        assert hand.visit(Mine()) == 7 and hand.Loud().read() == 99
        hand.store(Mine())
        assert hand.visit_stored() == 7
    """
    python(code.replace("USES_LIBCXX", str("-stdlib=libc++" in COMPILER)), tmp_path)


def test_a_hand_written_module_keeps_its_own_enum(tmp_path):
    bindwright("build", HERE, "--out", tmp_path)
    source = """
        #include <pybind11/pybind11.h>
        #include "zoo.h"
        PYBIND11_MODULE(hand, m) {
          pybind11::enum_<zoo::Season>(m, "Season", pybind11::module_local()).value("Wet", zoo::Season::Wet);
          m.def("is_wet", [](zoo::Season season) { return season == zoo::Season::Wet; });
        }
    """
    build_by_hand(source, tmp_path, pybind11.get_include())
    for order in "hand, zoo", "zoo, hand":
        python(f"import {order}; assert hand.is_wet(hand.Season.Wet) and zoo.Season.Wet", tmp_path)


def test_with_another_generated_module(tmp_path):
    bindwright("build", HERE, "--out", tmp_path)
    (tmp_path / "keeper.h").write_text("""
        #include <zoo.h>
        struct Rare : zoo::Leaf { int age = 3; };
        inline zoo::Leaf& pick(zoo::Branch& branch) { return branch.leaves[0]; }
        inline zoo::Leaf fresh() { return {}; }
    """)
    (tmp_path / "bindwright.toml").write_text(
        f'module = "keeper"\nheaders = ["keeper.h"]\nimports = ["zoo"]\nlibrary.include_dirs = ["{HERE}"]'
    )
    bindwright("build", tmp_path, "--out", tmp_path)
    code = """
        import keeper, zoo
        branch = zoo.Branch()
        branch.leaves.append(keeper.Rare())
        assert type(keeper.fresh()) is zoo.Leaf and keeper.pick(zoo.Branch()).read() == keeper.Rare().read() == 42
    """
    python(code, tmp_path)


def test_importers_share_overrides_and_callbacks(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base" / "base.h").write_text("""
        #pragma once
        #include <functional>
        struct Base { virtual ~Base() = default; virtual int f() { return 1; } };
        struct Job { std::function<int()> work; };
        struct Small { int id = 7; };
    """)
    (tmp_path / "more.h").write_text("""
        #include <memory>
        #include <thread>
        #include <base.h>
        struct Derived : Base { virtual int g() { return 2; } };
        inline int call(Base& base) { return base.f(); }
        inline int in_thread(Job& job) { int n = 0; std::thread([&] { n = job.work(); }).join(); return n; }
        inline int take(std::unique_ptr<Small> small) { return small->id; }
    """)
    (tmp_path / "bindwright.toml").write_text(
        'module = "more"\nheaders = ["more.h"]\nimports = ["base"]\nlibrary.include_dirs = ["base"]'
    )
    bindwright("build", tmp_path / "base" / "base.h", "--out", tmp_path / "out")
    bindwright("build", tmp_path, "--out", tmp_path / "out")
    code = """
        import base
        made_before = base.Small()
        import more
        assert more.take(made_before) == more.take(base.Small()) == 7
        class Mine(more.Derived):
            def f(self): return super().f() + 10
        assert more.call(Mine()) == 11
        job = base.Job()
        job.work = lambda: 3
        assert more.in_thread(job) == 3
    """
    python(code, tmp_path / "out")


@pytest.mark.system
def test_with_a_module_of_an_older_pybind11(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "older"]
    subprocess.run([*install, "pybind11==3.0.1"], check=True)
    bindwright("build", HERE, "--out", tmp_path)
    source = """
        #include <pybind11/pybind11.h>
        #include "zoo.h"
        PYBIND11_MODULE(hand, m) {
          pybind11::class_<zoo::Leaf>(m, "Leaf");
          m.def("read", [](const zoo::Leaf& leaf) { return leaf.read(); });
        }
    """
    build_by_hand(source, tmp_path, tmp_path / "older" / "pybind11" / "include")
    python("import hand, zoo; assert hand.read(zoo.Leaf()) == 42", tmp_path)


def test_with_a_library_that_has_no_rtti(tmp_path):
    (tmp_path / "it.h").write_text(
        "struct Reader { virtual ~Reader() = default; virtual int next() = 0; };\nReader* the_reader();"
    )
    (tmp_path / "it.cc").write_text("""
        #include "it.h"
        namespace { struct Only : Reader { int next() override { return 4; } }; }
        Reader* the_reader() { static Only one; return &one; }
    """)
    subprocess.run([*COMPILER, "-fno-rtti", "-shared", "-fPIC", "it.cc", "-o", "libit.so"], cwd=tmp_path, check=True)
    bindwright("build", tmp_path / "it.h", "-L", tmp_path, "-l", "it", "--out", tmp_path / "out")
    python("import it; assert it.the_reader().next() == 4", tmp_path / "out")
