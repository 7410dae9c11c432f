import copy
import gc
import sys
import weakref

import case


def alive():
    gc.collect()
    return case.Source.alive


reader = case.Reader(case.Source(), "x" * 50 + str(1))
twin, watched = copy.copy(reader), weakref.ref(reader)
del reader
assert watched() is None and alive() == 1 and twin.read() == "x" * 50 + "14"
del twin
assert alive() == 0 and case.Reader.last == 4 and case.Named("y" * 50).get() == "y" * 50
value, group, source = case.Value(case.Source()), case.Group(), case.Source()
group.add(source)
references = sys.getrefcount(source)
group.add(source)
group.fetch(case.Source())
group.all.append(case.Source())
assert sys.getrefcount(source) == references and alive() == 2 and group.all[0] is source
del group, source
first, second = case.Link(), case.Link()
first.next, second.next, first.label = second, first, "z" * 50 + str(2)
first.source = case.Source()
first.source = case.Source()
assert alive() == 3 and first.label.endswith("z2") and first.next.next is first
del first, second
assert alive() == 0
head = case.Link()
for _ in range(200_000):
    link = case.Link()
    link.next, head = head, link
del head, link
assert alive() == 0
