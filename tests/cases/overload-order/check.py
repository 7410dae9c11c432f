import case
from pytest import raises
from reports import row

given = [True, 1, 300, 0.5, "a", None, case.Leaf(), case.Base()]
assert list(map(case.pick, given)) == ["bool", "long", "long", "double", "string", "chars", "middle", "base"]
assert case.length([1, case.Feet()]) == 6
box = case.Box()
assert (box.which(), box.view().which()) == (2, 1) and not hasattr(box, "take")
assert "same as" in row("demo::pick", "long long")["reason"]
with raises(TypeError, match=r"(?s)called with \(list\).*pick\(arg0: bool\)"):
    case.pick([])
