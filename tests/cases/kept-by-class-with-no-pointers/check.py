import gc
import weakref

import case

stats, item = case.Stats(), case.Item()
stats.record(item)
alive = weakref.ref(item)
del item
gc.collect()
assert alive() is None
