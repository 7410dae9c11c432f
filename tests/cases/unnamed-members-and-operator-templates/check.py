import case

event = case.Event()
event.data.at.x, event.data.at.y = 2, 3
assert case.sum(event) == 5 and (case.ones() + case.ones()).b == 2 and case.ones() == case.ones()
assert case.ones() * case.ones() == 1
