import case
import numpy as np

low, high = case.Version(), case.Version()
high.n = 1
assert low < high and low != high and high >= low and case.halve(9) == 4
values, items = np.array([1, 2], "int32"), [3]
case.double_all(values)
case.double_all(items)
samples = case.Samples()
np.asarray(samples.view())[0] = 7
orphan = np.asarray(case.Samples().view())
assert list(values) == [2, 4] and items == [6] and samples.all == [7, 2] and list(orphan) == [1, 2]
