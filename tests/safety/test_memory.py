from pathlib import Path

import pytest
from running import bindwright, python
from sanitizers import BUILD_ENV, run_sanitized

HERE = Path(__file__).parent


@pytest.mark.system
def test_random_use_under_sanitizers(tmp_path):
    bindwright("build", HERE, "--out", tmp_path, env=BUILD_ENV)
    run_sanitized(HERE / "random_use.py", tmp_path, arguments=["zoo"])


def test_random_use_of_real_messages(documented):
    python(HERE / "random_use.py", documented, arguments=["tensorflow_cpp"])


def test_memory_stays_flat_and_exit_is_clean(tmp_path):
    bindwright("build", HERE, "--out", tmp_path)
    code = """
        import psutil, zoo
        class Mine(zoo.Visitor):
            def visit(self, leaf): return 1
        tree, branch = zoo.Tree(), zoo.Branch()
        def cycle():
            watcher = zoo.Watcher(tree, "x")
            other = watcher.next = zoo.Watcher(tree, "y")
            other.next = watcher
        kinds = {
            "owned": zoo.Leaf,
            "borrowed": branch.own,
            "handle": branch.handle,
            "unique": lambda: setattr(tree, "unique", tree.take()),
            "shared": lambda: setattr(branch, "shared", zoo.Leaf()),
            "subclass": lambda: setattr(tree, "visitor", Mine()),
            "callback": lambda: setattr(tree, "callback", lambda leaf: 1),
            "cycle": cycle,
            "cycle through a callback": lambda: setattr(own := zoo.Tree(), "callback", lambda leaf: own.read()),
        }
        def memory_after(make, times):
            for _ in range(times):
                make()
            return psutil.Process().memory_info().rss
        for name, make in kinds.items():
            before = memory_after(make, 20_000)
            assert memory_after(make, 1_000_000) - before < 1 << 20, name
        alive_at_exit = zoo.Watcher(tree, "z"), branch.own(), iter(tree.branches), memoryview(branch.leaf.numbers)
    """
    python(code, tmp_path, env={"PYTHONMALLOC": "pymalloc"})
