import case

holder = case.Open()
holder.item = case.Store().item
item = holder.item
holder.item = None
assert case.Store.alive == 1 and item.part.id == 7
del item
assert case.Store.alive == 0

holder = case.Closed()
holder.point_at(case.Store().item)
part = holder.part()
holder.point_at(None)
assert case.Store.alive == 1 and part.id == 7
del part
assert case.Store.alive == 0

holder.point_at(case.Store().item)
spare = holder.spare()
for _ in range(100):
    holder.point_at(case.Store().item)
assert spare.id == 7 and case.Store.alive < 10
del spare
assert case.Store.alive == 1
