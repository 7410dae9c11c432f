"""Write an op, its shape function and its kernel in Python."""

import numpy as np
import tensorflow_cpp as tf


def same_shape(context: tf.shape_inference.InferenceContext) -> None:
    context.set_output(0, context.input(0))


class Leak(tf.OpKernel):
    def __init__(self, construction: tf.OpKernelConstruction) -> None:
        super().__init__(construction)
        self.alpha = construction.GetAttr("alpha")

    def Compute(self, context: tf.OpKernelContext) -> None:
        x = context.input(0).numpy()
        if np.isnan(x).any():
            raise ValueError("an input is not a number")
        context.allocate_output(0, x.shape).numpy()[...] = np.where(x < 0, x * self.alpha, x)


class Factory(tf.kernel_factory.OpKernelFactory):
    def Create(self, context: tf.OpKernelConstruction) -> tf.OpKernel:
        return Leak(context)


op = tf.OpDefBuilder("Leak").Input("x: float").Output("y: float").Attr("alpha: float = 0.2").SetShapeFn(same_shape)
tf.OpRegistry.Global().Register(op.Finalize)
tf.kernel_factory.OpKernelRegistrar(tf.KernelDefBuilder("Leak").Device("CPU").Build(), "Leak", Factory())

scope, graph = tf.Scope.NewRootScope(), tf.GraphDef()
scope.WithOpName("y").AddOp("Leak", tf.ops.Placeholder(scope.WithOpName("x"), tf.DT_FLOAT), alpha=0.5)
scope.ToGraphDef(graph)
with tf.NewSession(tf.SessionOptions()) as session:
    session.Create(graph)
    try:
        session.Run([("x", [float("nan")])], ["y"], [])
    except tf.StatusError as error:
        print(error.code.name, repr(error.__cause__))
    print(session.Run([("x", [[-3.0, 0.0], [2.0, -0.5]])], ["y"], [])[0].numpy().tolist())
