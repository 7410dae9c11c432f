import copy
import weakref

import case

handle, cell = case.Document(10**6).first(), case.cell_of(case.Document(10**6))
handle, cell = handle.next(), cell.after()
passed = weakref.ref(handle), weakref.ref(cell)
for _ in range(10**6 - 2):
    handle, cell = handle.next(), cell.after()
assert handle.n() == cell.n == 10**6 - 1 and case.Document.alive == 2 and passed[0]() is passed[1]() is None
twin = copy.copy(handle)
del handle, cell
assert case.Document.alive == 1 and twin.n() == 10**6 - 1
del twin
assert case.Document.alive == 0
