import ctypes

import case
from pytest import raises
from reports import row

assert case.deep.er.moved() == 1 and case.other() == 2 and case.mode() is case.On and case.by_number(5) == 5
assert case.by_val(1) == 2 and case.raw() == b"\xff" and case.fixed(10) == 5 and case.Thing().get_http_code() == 200
case.copied().n = 9
number = ctypes.c_int()
case.pointed(number)
assert case.thing.n == 1 and number.value == 8 and case.reveal(case.secret()) == 3
assert not any(hasattr(*pair) for pair in [(case, "moved"), (case, "renamed"), (case, "unwanted"), (case.Secret, "n")])
for change in ["case.by_ref(None)", "case.frozen().n = 1", "case.thing.id = 1"]:
    with raises((TypeError, AttributeError)):
        exec(change)
assert case.IntBox(3).value == 3 and case.arity(1, 2.0) == 2
assert (case.size_of_char(), case.size_of_double(), case.size_of(case.Thing)) == (1, 8, 8)
assert row("demo::unwanted")["cause"] == "rule"
