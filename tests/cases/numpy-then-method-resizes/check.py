import case
import numpy
from pytest import raises

signal = case.Signal()
array = numpy.asarray(signal.xs)
with raises(BufferError):
    signal.push(2.0)
assert array[500] == 1.0 and len(signal.xs) == 1000
del array
signal.push(2.0)
assert len(signal.xs) == 1001
