"""Walk, edit, prune and constant-fold a graph, and run Grappler on it. Usage: tf_graphs.py FOLDER

It saves the graph as text before Grappler and after.
"""

import sys
from pathlib import Path

import tensorflow_cpp as tf
from tensorflow_cpp import ops

scope = tf.Scope.NewRootScope()
x = ops.Placeholder(scope.WithOpName("x"), tf.DT_FLOAT)
six = ops.Multiply(scope.WithOpName("six"), 2.0, 3.0)
copy = ops.Identity(scope.WithOpName("copy"), x)
y = ops.Multiply(scope.WithOpName("y"), copy, six)
ops.Neg(scope.WithOpName("unused"), x)
graph = scope.graph()
tf.FixupSourceAndSinkEdges(graph)


def names() -> list[str]:
    return [node.name() for node in tf.GetReversePostOrder(graph) if node.IsOp()]


def saved(definition: tf.GraphDef, name: str) -> tf.GraphDef:
    Path(sys.argv[1], name).write_text(definition.to_text())
    return definition


item = tf.grappler.GrapplerItem()
graph.ToGraphDef(item.graph)
item.fetch = ["y"]
saved(item.graph, "before.pbtxt")
optimized = tf.GraphDef()
tf.grappler.RunMetaOptimizer(item, tf.ConfigProto(), None, None, optimized)
assert "unused" not in [node.name() for node in saved(optimized, "after.pbtxt").node()]

# The same by hand. First, take each Identity out.
assert names().index("x") < names().index("copy") < names().index("y")
for node in graph.op_nodes():
    if node.IsIdentity():
        (source,) = (edge for edge in node.in_edges() if not edge.IsControlEdge())
        for edge in node.out_edges():
            if not edge.IsControlEdge():
                graph.UpdateEdge(source.src(), source.src_output(), edge.dst(), edge.dst_input())
        graph.RemoveNode(node)
assert sorted(node.name() for node in y.node().in_nodes()) == ["six", "x"]

# A placeholder has no inputs, so it would pass for a constant.
options = tf.ConstantFoldingOptions()
options.consider = lambda node: node.type_string() != "Placeholder"
assert tf.ConstantFold(options, None, tf.Env.Default(), None, graph)
assert tf.PruneForReverseReachability(graph, {y.node()})
tf.FixupSourceAndSinkEdges(graph)
(constant,) = (node for node in graph.op_nodes() if node.IsConstant())
assert len(names()) == 3
print(tf.GetNodeAttr(constant.attrs(), "value"))
