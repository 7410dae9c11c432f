import case

owner, item = case.Own(), case.Item()
owner.add(item)
del owner
assert item.id == 7
case.Own().add(case.Item())
