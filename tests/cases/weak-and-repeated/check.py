import case
from pytest import raises

for make in (case.Node, case.make_node):
    parent, child = make(), make()
    assert child.parent is None
    child.parent = parent
    parent.children.append(child)
    assert child.parent is parent
    del parent
    assert child.parent is None and child.id == 1

index = case.Index()
with raises(TypeError, match="weak_ptr"):
    child.parent = index.first

assert case.again([(2, "c"), (1, "a"), (1, "b")]) == [(1, "a"), (1, "b"), (2, "c")]
numbers = [3, 1]
case.repeat(numbers)
assert numbers == [1, 1, 3] and index.sizes == [1, 2, 2]
with raises(TypeError):
    index.sizes.append(0)
index.nodes = [("a", child), ("a", child)]
name, node = index.nodes[1]
assert (len(index.nodes), name, node.id) == (2, "a", 1)
index.nodes = []
with raises(ValueError):
    _ = node.id
