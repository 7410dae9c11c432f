"""Builds the C++ and the rules on a page of the docs, and runs the page's Python against the module."""

import re

from running import ROOT, bindwright, python

INCLUDES = ("map", "numeric", "optional", "sstream", "stdexcept", "string", "vector")
# A comment before a block names the file that it quotes.
BLOCK = re.compile(r"^(?:<!-- (\S+) -->\n)?```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUN = """
    import doctest, sys, shop
    results = doctest.testfile(sys.argv[1], module_relative=False, globs={"shop": shop}, optionflags=doctest.ELLIPSIS)
    assert results.attempted and not results.failed
"""


TYPED_USE = """
from typing import assert_type
import shop

assert_type(shop.larger("jam", "tea"), str)
assert_type(shop.Setting("42").as_[int](), int)
assert_type(shop.Stack[str]().top(), str)
assert_type(shop.lookup[str]("colour"), str)
assert_type(shop.twice_over(lambda x: 3 * x, 2), float)
text: str = shop.primes()[2]  # type: ignore[assignment]
assert_type(shop.SHOP_FLAG(3), int)
assert_type(shop.Order(count=2).item, str)
assert_type("tea" in shop.Tree(), bool)
shop.Tree()["tea"]["price"] = 3
shop.Stack[str]().push(3)  # type: ignore[arg-type]
shop.Sale().discount(1)  # type: ignore[operator]
shop.twice_over(len, 2)  # type: ignore[arg-type]
"""


def test_the_mapping(tmp_path):
    run_examples("docs/mapping.md", tmp_path)
    # mypy reports faults in a stub only if it finds the stub on MYPYPATH.
    arguments = ["--cache-dir", tmp_path / "mypy", "--warn-unused-ignores", "--config-file=", "-c", TYPED_USE]
    env = {"MYPYPATH": str(tmp_path / "out")}
    python("import mypy.main; mypy.main.main()", arguments=arguments, env=env)
    python("import sys, mypy.stubtest; sys.exit(mypy.stubtest.main())", tmp_path / "out", arguments=["shop"], env=env)


def test_the_rules(tmp_path):
    run_examples("docs/presets.md", tmp_path)


def test_the_readme(tmp_path):
    run_examples("README.md", tmp_path)


def run_examples(page, tmp_path):
    code = {"cpp": [f"#include <{name}>" for name in INCLUDES], "toml": [], "pycon": [], "sh": []}
    for quoted, language, text in BLOCK.findall((ROOT / page).read_text()):
        if quoted:
            assert text == (ROOT / quoted).read_text()
        else:
            code[language].append(text)
    (tmp_path / "shop.hpp").write_text("\n".join(code["cpp"]))
    (tmp_path / "bindwright.toml").write_text("\n".join(code["toml"]))
    (tmp_path / "session.txt").write_text("\n".join(code["pycon"]))
    bindwright("build", tmp_path if code["toml"] else tmp_path / "shop.hpp", "--out", tmp_path / "out")
    python(RUN, tmp_path / "out", arguments=[tmp_path / "session.txt"])
