import case
from pytest import raises

page = case.open()
assert (page.write(), int(page), float(page), case.close(page)) == ("3", 1 << 40, 0.1, 3)
with raises(ValueError):
    page.write()

assert (case.title(True), case.title(False), case.last("a\0\u20ac")) == ("caf\u00e9", None, "\u20ac")
assert (case.width("\u00e9\U0001f600"), case.width(), case.width(None)) == (2, 4, -1)
with raises(ValueError, match="NUL"):
    case.width("a\0b")
