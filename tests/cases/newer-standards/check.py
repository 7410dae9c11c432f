import gc

import case
from pytest import raises

# Expected results.
good = case.halve(8)
assert (good if isinstance(good, int) else good.value()) == 4
try:
    bad = case.halve(3)
except Exception as error:
    assert "odd" in str(error)
else:
    assert not bad and bad.error() == "odd"

# Generators and sentinels.
assert list(case.squares(4)) == [0, 1, 4, 9]
case.produced = 0
assert next(iter(case.squares(9))) == 0 and case.produced == 1
seen = []
try:
    for n in case.fails_late():
        seen.append(n)
except IndexError:
    seen.append("error")
assert seen == [1, "error"], seen
walk = case.Shelf().walk()
gc.collect()
assert list(walk) == [1, 2, 3, 4]
assert list(case.Shelf().even()) == [2, 4]
assert list(case.Shelf().tail()) == [2, 3, 4]
assert list(case.upto(3)) == [0, 1, 2]

# Rewritten comparisons.
g = case.Grade(5)
assert g < 6 and g < 6 and g >= 4 and not g > 5
assert g == 5 and g == 5 and g != 4 and g != 4
nan, one = case.Reading(float("nan")), case.Reading(1.0)
assert not (nan < one or nan > one or nan <= one or nan >= one or nan == nan) and nan != one
a, b = case.Word("ab"), case.Word("cd")
assert a <= b and a >= b and a != b
assert case.Tag("b") > "a" and case.Tag("b") > "a" and not case.Tag("b") < "a"
assert case.Stamp(1) == case.Stamp(1) and case.Stamp(1) < case.Stamp(2)
assert [s.day for s in sorted([case.Stamp(3), case.Stamp(1)])] == [1, 3]
assert case.Key(1) == case.Key(1)
assert case.order(1, 2) < 0 and case.order(2, 2) == 0

# Utf8 types.
assert case.doubled("é") == "éé"
assert case.units("é") == 2
assert case.motto() == "été"
assert case.length("é") == 2
assert case.initial() == "q"
assert case.GREETING == "grüß"
assert case.unit == "µm"
sign = case.Sign()
sign.text = "ö"
sign.lines.append("ü")
assert sign.text == "ö" and list(sign.lines) == ["ü"]
assert sign.code == "ab"

with raises(case.StatusError, match="odd"):
    case.halve(3)
