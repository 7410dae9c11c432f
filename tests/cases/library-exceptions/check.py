import case
from pytest import raises

with raises(case.Error, match="failed") as caught:
    case.wait()
assert type(caught.value) is case.Timeout and caught.value.code == 408 and caught.value.seconds() == 3
assert issubclass(case.Error, RuntimeError) and issubclass(case.BadIndex, IndexError)
with raises(case.BadIndex, match="nine"):
    case.index()
with raises(MemoryError):
    case.allocate()
