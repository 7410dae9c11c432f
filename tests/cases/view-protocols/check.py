import case
from pytest import raises

store, model = case.Store(), [3, 1, 2]
for change in [
    "x.insert(1, 9)",
    "x.sort()",
    "x.reverse()",
    "x[1:2] = [7, 8]",
    "del x[::2]",
    "x += [4, 5]",
    "x.pop(0)",
    "x.remove(4)",
    "x[:0] = [6]",
]:
    exec(change, {"x": store.numbers})
    exec(change, {"x": model})
    assert store.numbers == model, change
assert store.numbers[-1] == model[-1] and 6 in store.numbers and store.numbers.index(6) == 0
with raises(IndexError):
    store.numbers[99]
with raises(TypeError):
    store.numbers.extend([1, "x"])
with raises(TypeError, match="read-only"):
    store.fixed().append(1)
assert store.numbers == model
store.words.insert(0, "z")
store.rows[0].append(2)
store.marks.add(5)
assert store.words == ["z", "a"] and store.rows == [[1, 2]] and store.marks == {1, 5} and store.marks & {5} == {5}
store.points[0], store.points[2] = store.points[2], store.points[0]
store.points = store.points[:2]
assert [point.x for point in store.points] == [3, 2]
store.named["p"] = store.points[0]
store.named["p"].x += 1
assert {name: point.x for name, point in store.named.items()} == {"p": 4} and store.named.get(5) is None
assert store.named.pop("p").x == 4 and not store.named and case.Points(store.points)[1].x == 2
