import case

assert (case.id_or(None, 3), case.id_if(False, None)) == (3, 0)
assert case.size_of("abc", -1) == 3
assert case.find([5, 6], 1000, 6) == 1
assert case.weigh([1, 2], None, 2) == 3 and case.weigh([1, 2], [3, 4], 2) == 11
assert case.later(5) == 2
assert (case.Ring()[4], case.Ring().get(9)) == (2, -1)
growing, sparse = case.Growing(), case.Sparse()
growing[5] = sparse[-9] = 1
assert (len(growing), len(sparse)) == (6, 1)
assert case.Window().get(1) == 5
