"""Objects pass between a generated module, a hand-written pybind11 module, and another generated one."""

import os
import shlex
import subprocess
import sysconfig
from pathlib import Path

import pybind11
from running import bindwright, python

HERE = Path(__file__).parent
HAND_WRITTEN = """
#include <pybind11/pybind11.h>
#include "zoo.h"
struct Loud : zoo::Visitor { int visit(const zoo::Leaf&) override { return 99; } };
PYBIND11_MODULE(hand, m) {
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


def test_with_a_hand_written_module(tmp_path):
    bindwright("build", HERE, "--out", tmp_path)
    (tmp_path / "hand.cc").write_text(HAND_WRITTEN)
    includes = [f"-I{folder}" for folder in (HERE, pybind11.get_include(), sysconfig.get_path("include"))]
    compiler = shlex.split(os.environ.get("CXX", "c++"))
    subprocess.run(
        [*compiler, "-std=c++17", "-shared", "-fPIC", "-fvisibility=hidden", *includes, "hand.cc", "-o", "hand.so"],
        cwd=tmp_path,
        check=True,
    )
    code = """
        import hand, pytest, zoo
        leaf, branch, tree = zoo.Leaf(), zoo.Branch(), zoo.Tree()
        assert hand.read(leaf) == hand.copy(leaf).read() == hand.read(branch.leaf) == 42
        same = hand.same(zoo.Leaf())
        assert same.read() == 42, "the result borrows from the argument, and is not taken for a new object"
        assert hand.same(branch) is branch
        with pytest.raises(ValueError):
            hand.eat_tree(tree)
        tree.unique, branch.shared = hand.unique(), hand.shared()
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
    """
    python(code, tmp_path)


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
