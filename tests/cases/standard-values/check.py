import case
import numpy
from pytest import raises

# Any and future.
assert case.Bag().size() == 0
assert case.unwrap(case.wrap(4)) == 4
pending = case.later(1)
assert (pending.get() if hasattr(pending, "get") else pending.result()) == 2

# Bitset valarray bytes.
assert case.total(b"\x01\x02") == 3
assert case.first(b"\x05") == 5
assert case.last(b"\x05\x06") == 6
assert bytes(case.magic()) == b"\x7fE"
assert case.flipped(0) == 255
assert list(case.doubled([1, 2])) == [2, 4]
assert case.ones(case.low(3)) == 3

# Shared ptr to fixed array.
assert list(case.podium()) == list(case.frozen()) == [1, 2, 3]
assert case.winner(case.podium()) == 1

# Wide numbers.
assert (
    case.third(6) == 2
    and case.sum([1, 2.5]) == 3.5
    and case.Ledger().rate == 0.5
    and abs(case.LONG_PI - 3.14159265) < 1e-6
)
assert case.above_one(numpy.longdouble(1) + numpy.longdouble(2) ** -60)
assert case.product(2**63, 4) == 2**65
assert case.negated(2**100) == -(2**100)
assert case.Ledger().total == 1
assert case.big == 2**100
assert case.TOP_BIT == 2**127
assert case.half(3.0) == 1.5

bag = case.Bag()
assert bag.last is None and case.wrap(4) == 4 and case.inside(case.opaque()) == 7
bag.last, bag.items["k"] = "text", 2.5
assert bag.last == "text" and bag.items["k"] == 2.5
assert case.wait_for(case.later(2)) == 3
with raises(ValueError, match="has been taken"):
    pending.get()
assert case.reversed([1, 2, 3]) == [3, 2, 1]
with raises(OverflowError):
    case.ones(256)
with raises(TypeError, match="out of range"):
    case.negated(2**127)
