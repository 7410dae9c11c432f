import case
from pytest import raises

with raises(case.Stop) as caught:
    case.stop(True)
assert type(caught.value) is case.HardStop and caught.value.line == 2
with raises(RuntimeError) as caught:
    case.stop(False)
assert type(caught.value) is case.Stop and caught.value.line == 1
with raises(case.ParserError, match="no such token"):
    case.parse()
with raises(case.Fault):
    case.fault()
assert case.SquaredError()(1, 3) == 4 and case.show(case.IoError("full")) == "full"
assert case.Cancel().code == 4
with raises(RuntimeError, match="threw Cancel"):
    case.cancel()
with raises(case.StoreError):
    case.store()
