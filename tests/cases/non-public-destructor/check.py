import gc

import case

assert case.Registry.instance().hit() == 1
gc.collect()
assert case.Registry.instance().hit() == 2
assert case.Concrete().base_id() == 5
assert case.Tools.twice(4) == 8
