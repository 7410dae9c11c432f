import pathlib

import case
from pytest import raises

assert case.c_length("\u00e9") == 2 and case.c_length(b"abc") == 3 and case.c_length(None) == -1
with raises(TypeError, match="NUL"):
    case.c_length("a\0b")
assert case.nothing() is None and case.middle("a\0bc") == "\0b" and case.same("x" * 99) == "x" * 99
assert case.first("a\0b") == "a\0b" and case.first("abc", 2) == "ab" and case.font("ab", 12) == 12
with raises(TypeError, match="count"):
    case.first("abc", 4)
assert case.twice("\u6e29") == "\u6e29\u6e29" and case.below(pathlib.Path("a")) == pathlib.Path("a/x")
tag = case.Tag()
tag.text = "xyz"
with raises(ValueError, match="too long"):
    tag.text = "wxyz"
assert tag.text == "xyz"
