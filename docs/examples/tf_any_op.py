"""Put ops that have no C++ class in a graph, read their attributes, and run them."""

import tensorflow_cpp as tf

scope = tf.Scope.NewRootScope()
words = scope.AddOp("Const", value=["to be", "or not"], dtype=tf.DT_STRING).output(0)
shout = scope.AddOp("StaticRegexReplace", words, pattern="o", rewrite="O")
total = scope.AddOp("AddN", [[1, 2], [10, 20], [100, 200]])
rows = scope.AddOp("EnsureShape", total.output(0), shape=[None])
print(shout, {name: value.value() for name, value in sorted(shout.node().def_().attr().items())})
assert tf.GetNodeAttr(total.node().attrs(), "N") == 3

graph = tf.GraphDef()
scope.ToGraphDef(graph)
with tf.NewSession(tf.SessionOptions()) as session:
    session.Create(graph)
    print([result.numpy().tolist() for result in session.Run([], [shout.output(0).name(), rows.output(0).name()], [])])
