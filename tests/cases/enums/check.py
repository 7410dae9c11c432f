import enum
import pickle

import case
from pytest import raises

assert issubclass(case.Flag, enum.IntEnum) and not issubclass(case.Level, int) and not hasattr(case, "Low")
assert case.Read is case.Flag.Read and case.both() == 3 and case.bits(case.both()) == 3
assert case.bits(case.Read | case.Write) == 3 and case.number(case.odd()) == 7 and case.number() == 200
assert (case.odd() | case.Level.High).value == 207 and case.after(case.Id(4)).value == 5
assert pickle.loads(pickle.dumps(case.Level.High)) is case.Level.High
for function, value in [(case.number, 1), (case.number, case.Read), (case.bits, case.Level.Low)]:
    with raises(TypeError):
        function(value)
