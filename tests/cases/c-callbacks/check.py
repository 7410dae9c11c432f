import case
from pytest import raises

assert case.each(4, lambda value: value * 2) == 12 and case.each(4, None) == 0 and case.redeem(case.token()) == 5
with raises(ZeroDivisionError):
    case.each(2, lambda value: 1 // value)
assert case.stat_t_(case.stat_t()) == 0
