"""Builds the C++ and the rules on a page of the docs, and runs the page's Python against the module."""

import re

import pytest
from running import ROOT, bindwright, python

INCLUDES = ("map", "numeric", "optional", "sstream", "stdexcept", "string", "vector")
# A comment before a block names the file that it quotes.
BLOCK = re.compile(r"^(?:<!-- (\S+) -->\n)?```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUN = """
    import doctest, sys, shop
    results = doctest.testfile(sys.argv[1], module_relative=False, globs={"shop": shop}, optionflags=doctest.ELLIPSIS)
    assert results.attempted and not results.failed
"""


@pytest.mark.parametrize("page", ["mapping", "presets"])
def test_examples(page, tmp_path):
    code = {"cpp": [f"#include <{name}>" for name in INCLUDES], "toml": [], "pycon": []}
    for quoted, language, text in BLOCK.findall((ROOT / "docs" / f"{page}.md").read_text()):
        if quoted:
            assert text == (ROOT / quoted).read_text()
        else:
            code[language].append(text)
    (tmp_path / "shop.hpp").write_text("\n".join(code["cpp"]))
    (tmp_path / "bindwright.toml").write_text("\n".join(code["toml"]))
    (tmp_path / "session.txt").write_text("\n".join(code["pycon"]))
    bindwright("build", tmp_path if code["toml"] else tmp_path / "shop.hpp", "--out", tmp_path / "out")
    python(RUN, tmp_path / "out", arguments=[tmp_path / "session.txt"])
