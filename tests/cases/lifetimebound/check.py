import weakref

import case

whole = case.Whole()
part, watched = case.Picker().pick(whole), weakref.ref(whole)
del whole
assert watched() is not None and part.n == 3
