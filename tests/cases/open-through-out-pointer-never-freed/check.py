import gc

import case

ok, store = case.Store.Open()
assert ok
del store
gc.collect()
assert case.Store.Open()[0], "the first store still holds the lock"
