import case
import numpy
from pytest import raises
from reports import row


# Explicit function instance.
def instance(name):
    found = [getattr(case, n) for n in dir(case) if n.startswith(name)]
    assert found, f"no instance of {name} is bound"
    return found[0]


assert instance("twice")(4) == 8 and instance("rank")(1.5) == 2

# Free template over bound class.
m = -case.Money(5)
assert m.value == -5
assert case.abs(m).value == 5

# Template chosen by result.
s = case.Setting("42")
assert s.as_[int]() == 42 and s.as_[float]() == 42.0 and s.as_[str]() == "42"

# Template deduced from argument.
assert case.describe(3) == "3" and case.describe("hi") == "hi"
assert case.Tree(2.5).text == "2.5"
t = case.Tree()
t["a"]["b"] = 3
assert t["a"]["b"].text == "3"

# Variadic template format.
assert case.join("n") == "n" and case.join("n", 1, "x") == "n 1 x" and case.join("n", 2.5) == "n 2.5"

# Subscripts.
assert case.make[case.Circle](2.0).radius == 2
assert case.size_of["unsigned char"]() == case.size_of[numpy.uint8]() == 1 and case.size_of[case.Circle]() == 8
assert type(case.boxed(3)) is case.Box[int] and case.Box[str]("a").value == "a"
assert case.twice[float](2) == 4.0 and type(case.twice[float](2)) is float and case.twice("ab") == "abab"
assert s.as_[numpy.int64]() == 42 and case.Setting.as_[int](s) == 42
with raises(TypeError, match=r'as<float> was not built.*match = "Setting::as", instances = \["<float>"\]'):
    s.as_[numpy.float32]
with raises(TypeError, match=r"(?s)cannot be called with.*as_\[int\]\(self\) -> int"):
    s.as_()
with raises(TypeError, match="not a template"):
    case.Circle.__init__[int]

# Arguments choose, and a function that is no template wins a tie.
assert case.total([1, 2]) == 3 and case.total(["a", "b"]) == "ab" and case.total([0.5]) == 0.5
assert [case.which(value) for value in (1, "a", 2.5)] == ["function", "literal", "template"]
assert case.which[str]("a") == "template"
assert (int(case.Any()), float(case.Any())) == (2, 2.5)

# What is left out.
assert not hasattr(case, "distance") and row("distance")["signature"] == "<Iterator>(Iterator, Iterator)"
assert case.three(1, 2, 3) == 3 and "Only 16" in row("three", "<A, B, C>")["note"]
assert type(case.ruled(1)) is float and not hasattr(case, "emptied")
assert case.added("a") == "a" and case.added[numpy.int16](3) == 3 and case.replaced(1) == 2

assert case.first_byte("a") == 97 and case.letters("four") == 4

words, numbers = case.Stack[str](), case.Stack[int]()
words.push("a")
numbers.push(7)
assert (words.top(), numbers.halved()) == ("a", 3) and not hasattr(words, "halved")
assert case.Gauge().read() == 1.5 and not hasattr(case, "IsSmall")
assert case.scan[str, int]("tea 3") == (True, "tea", 3)
assert (case.convert[int]("12"), case.convert[str](2.5), case.narrowed["unsigned char"](257)) == (12, "2.5", 1)
