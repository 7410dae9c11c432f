"""Build a graph, run it from several threads, then add gradients and fit a line."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import tensorflow_cpp as tf
from tensorflow_cpp import ops

scope = tf.Scope.NewRootScope()
x, y = ops.Placeholder(scope, tf.DT_FLOAT), ops.Placeholder(scope, tf.DT_FLOAT)
w = ops.Variable(scope, [2, 1], tf.DT_FLOAT)
b = ops.Variable(scope, [1], tf.DT_FLOAT)
start = [ops.Assign(scope, w, [[1.0], [1.0]]), ops.Assign(scope, b, [0.0])]
guess = ops.Add(scope, ops.MatMul(scope, x, w), b)
loss = ops.Mean(scope, ops.Square(scope, ops.Subtract(scope, guess, y)), [0, 1])
slopes = tf.AddSymbolicGradients(scope, [loss], [w, b])
steps = [ops.ApplyGradientDescent(scope, variable, 0.3, slope) for variable, slope in zip([w, b], slopes, strict=True)]

graph = tf.GraphDef()
scope.ToGraphDef(graph)
session = tf.NewSession(tf.SessionOptions())
session.Create(graph)
session.Run([], [], [op.node().name() for op in start])


def predict(row: list[float]) -> float:
    (result,) = session.Run([(x.output.name(), np.array([row], "float32"))], [guess.z.name()], [])
    return float(result.numpy()[0, 0])


with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(predict, [[n, 1.0] for n in range(100)])) == [n + 1 for n in range(100)]

inputs = np.random.default_rng(0).normal(size=(64, 2)).astype("float32")
feeds = [
    (x.output.name(), tf.Tensor(inputs)),
    (y.output.name(), tf.Tensor(inputs @ np.array([[2], [-3]], "float32") + 1)),
]
for _ in range(100):
    session.Run(feeds, [], [op.node().name() for op in steps])
assert abs(predict([1, 1]) - (2 - 3 + 1)) < 1e-3
