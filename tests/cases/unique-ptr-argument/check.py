import case

assert case.shared_cost(case.make_shared_job(1)) == 1 and case.shared_cost(case.make_unique_job(2)) == 2
s = case.Slot()
s.put(case.make_unique_job(3))
assert s.take().cost == 3
assert s.take() is None
s.put(case.Job(4))
assert s.take().cost == 4
