import case

case.register_item(case.Item())
child = case.Child()
case.Parent().adopt(child)
got = case.first(), child.width()
assert got == (7, 5), got
