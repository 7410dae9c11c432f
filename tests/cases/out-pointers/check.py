import gc

import case

assert case.describe(42) == (True, "42", [4, 2], case.Large) and case.make().id == 7
node = case.Tree().find()
gc.collect()
assert node.id == 7
assert case.split() == (0, None) and case.numbers() is None
assert case.append("tea", "pot") == "teapot" and case.append("pot") == "pot"
