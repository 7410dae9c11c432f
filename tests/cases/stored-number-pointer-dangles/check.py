import array

import case
from pytest import raises

gauge = case.Gauge()
gauge.watch(array.array("d", [1.5]))
noise = [array.array("d", [77.0]) for _ in range(50)]
assert gauge.read() == 1.5
with raises(TypeError, match="keeps this pointer"):
    gauge.watch([2.5])
assert gauge.read() == 1.5
