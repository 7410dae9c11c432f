import case

for walk in (case.unseen_order, case.unseen_leaves, case.seen_order):
    nodes = walk(case.Graph())
    assert case.Graph.alive == 1, walk
    assert [node.id for node in nodes] == [7, 7]
    del nodes
    assert case.Graph.alive == 0
