"""Run an eager op through the C API, and count it."""

import numpy as np
import tensorflow_cpp as tf

context = tf.TFE_NewContext(tf.TFE_NewContextOptions())
matrix = tf.TFE_NewTensorHandle(tf.TF_TensorFromTensor(np.array([[1, 2], [3, 4]], "float32")))
op = tf.TFE_NewOp(context, "MatMul")
tf.TFE_OpAddInput(op, matrix)
tf.TFE_OpAddInput(op, matrix)
(product,) = tf.TFE_Execute(op)
result = tf.Tensor()
tf.TF_TensorToTensor(tf.TFE_TensorHandleResolve(product), result)
assert result.numpy().tolist() == [[7, 10], [15, 22]]

counter = tf.monitoring.Counter1.New("/example/ops", "Ops that were run", "op")
counter.GetCell("MatMul").IncrementBy(1)
assert (counter.GetCell("MatMul").value(), counter.GetCell("Add").value()) == (1, 0)
