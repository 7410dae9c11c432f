"""The objects that sweep.py calls methods on and passes as arguments: live ones, and empty, closed or removed ones.

`OF_MODULE` maps each class's name to functions that make one. Each is given the module, and a scene that is fresh for
each call. It builds only what is asked of it.
"""

from functools import cached_property
from pathlib import Path


def closed(thing):
    thing.Close()
    return thing


class TensorFlowScene:
    def __init__(self, tf):
        self.tf = tf

    @cached_property
    def scope(self):
        return self.tf.Scope.NewRootScope()

    @cached_property
    def output(self):
        ops = self.tf.ops
        return ops.Neg(self.scope.WithOpName("a"), ops.Const(self.scope, [1.0, 2.0])).y

    @property
    def graph(self):
        assert self.output
        return self.scope.graph()

    @property
    def pruned(self):
        """An output whose node was removed by a call that did not name it."""
        output = self.tf.ops.Neg(self.scope, self.output).y
        node, edge = output.node(), output.node().input_edge(0)
        self.tf.PruneForReverseReachability(self.graph, [self.output.node()])
        return output, node, edge

    @property
    def definition(self):
        definition = self.tf.GraphDef()
        self.graph.ToGraphDef(definition)
        return definition

    @property
    def session(self):
        session = self.tf.NewSession(self.tf.SessionOptions())
        session.Create(self.definition)
        return session

    @property
    def writable(self):
        return self.tf.Env.Default().NewWritableFile("written")

    @property
    def readable(self):
        with self.tf.Env.Default().NewWritableFile("records") as file, self.tf.io.RecordWriter(file) as writer:
            writer.WriteRecord(b"one")
        return self.tf.Env.Default().NewRandomAccessFile("records")

    def zipped(self, file):
        return self.tf.io.RecordWriter(file, self.tf.io.RecordWriterOptions.CreateRecordWriterOptions("GZIP"))

    @property
    def finished_bundle(self):
        writer = self.tf.BundleWriter(self.tf.Env.Default(), str(Path("bundle").absolute()))
        writer.Add("a", [1.0, 2.0])
        writer.Finish()
        return writer

    @property
    def bundle(self):
        assert self.finished_bundle
        return self.tf.BundleReader(self.tf.Env.Default(), "bundle")

    @cached_property
    def c_graph(self):
        return self.tf.TF_NewGraph()

    @cached_property
    def c_operation(self):
        description = self.tf.TF_NewOperation(self.c_graph, "Placeholder", "a")
        self.tf.TF_SetAttrType(description, "dtype", self.tf.TF_FLOAT)
        return self.tf.TF_FinishOperation(description)

    def c_port(self, kind, index):
        port = kind()
        port.oper, port.index = self.c_operation, index
        return port

    @cached_property
    def context(self):
        return self.tf.TFE_NewContext(self.tf.TFE_NewContextOptions())


TENSORFLOW = {
    "Scope": [lambda tf, s: s.scope],
    "Graph": [lambda tf, s: s.graph, lambda tf, s: tf.Graph(tf.OpRegistry.Global())],
    "Node": [lambda tf, s: s.output.node(), lambda tf, s: s.graph.source_node(), lambda tf, s: s.pruned[1]],
    "Edge": [lambda tf, s: s.output.node().input_edge(0), lambda tf, s: s.graph.edges()[0], lambda tf, s: s.pruned[2]],
    "Output": [
        lambda tf, s: s.output,
        lambda tf, s: tf.Output(),
        lambda tf, s: tf.Output(s.output.node(), 7),
        lambda tf, s: s.pruned[0],
    ],
    "Operation": [lambda tf, s: s.output.op(), lambda tf, s: tf.Operation()],
    "AttrSlice": [lambda tf, s: s.output.node().attrs(), lambda tf, s: tf.AttrSlice()],
    "NodeBuilder": [lambda tf, s: tf.NodeBuilder("b", "Neg")],
    "GraphDef": [lambda tf, s: s.definition, lambda tf, s: tf.GraphDef()],
    "Tensor": [lambda tf, s: tf.Tensor([[1.0, 2.0]]), lambda tf, s: tf.Tensor(), lambda tf, s: tf.Tensor([b"a"])],
    "TensorShape": [lambda tf, s: tf.TensorShape([1, 2]), lambda tf, s: tf.TensorShape()],
    "PartialTensorShape": [lambda tf, s: tf.PartialTensorShape([None, 2]), lambda tf, s: tf.PartialTensorShape()],
    "Session": [
        lambda tf, s: s.session,
        lambda tf, s: closed(s.session),
        lambda tf, s: tf.NewSession(tf.SessionOptions()),
    ],
    "WritableFile": [lambda tf, s: s.writable, lambda tf, s: closed(s.writable)],
    "RandomAccessFile": [lambda tf, s: s.readable],
    "io.RecordWriter": [
        lambda tf, s: tf.io.RecordWriter(s.writable),
        lambda tf, s: closed(s.zipped(s.writable)),
        lambda tf, s: s.zipped(closed(s.writable)),
    ],
    "io.RecordReader": [lambda tf, s: tf.io.RecordReader(s.readable)],
    "io.SequentialRecordReader": [lambda tf, s: tf.io.SequentialRecordReader(s.readable)],
    "BundleWriter": [lambda tf, s: s.finished_bundle],
    "BundleReader": [lambda tf, s: s.bundle],
    "protobuf.Descriptor": [lambda tf, s: tf.AttrValue.descriptor()],
    "protobuf.FieldDescriptor": [lambda tf, s, at=at: tf.NodeDef.descriptor().field(at) for at in (0, 4)],
    "protobuf.OneofDescriptor": [lambda tf, s: tf.AttrValue.descriptor().oneof_decl(0)],
    "protobuf.EnumDescriptor": [lambda tf, s: tf.DataType_descriptor()],
    "protobuf.FileDescriptor": [lambda tf, s: tf.NodeDef.descriptor().file()],
    "TF_Graph": [lambda tf, s: s.c_graph],
    "TF_Operation": [lambda tf, s: s.c_operation],
    "TF_OperationDescription": [lambda tf, s: tf.TF_NewOperation(s.c_graph, "Neg", "b")],
    "TF_Output": [lambda tf, s, at=at: s.c_port(tf.TF_Output, at) for at in (0, 7)] + [lambda tf, s: tf.TF_Output()],
    "TF_Input": [lambda tf, s: s.c_port(tf.TF_Input, 0), lambda tf, s: tf.TF_Input()],
    "TF_Tensor": [lambda tf, s: tf.TF_TensorFromTensor([1.0, 2.0])],
    "TF_Buffer": [lambda tf, s: tf.TF_NewBuffer(), lambda tf, s: tf.TF_NewBufferFromString(b"a")],
    "TF_Session": [lambda tf, s: tf.TF_NewSession(s.c_graph, tf.TF_NewSessionOptions())],
    "TFE_Op": [lambda tf, s: tf.TFE_NewOp(s.context, "Neg")],
    "TFE_TensorHandle": [lambda tf, s: tf.TFE_NewTensorHandle(tf.TF_TensorFromTensor([1.0, 2.0]))],
}


class OnnxScene:
    TEXT = """
        <ir_version: 10, opset_import: ["": 18]>
        g (float[3] x, float[3] unused) => (float[3] z) <float[1] a = {1.0}> {
            y = LeakyRelu <alpha = 0.5> (x)
            spare = Neg(y)
            z = Add(y, a)
        }
    """

    def __init__(self, onnx):
        self.onnx = onnx

    @cached_property
    def model(self):
        model = self.onnx.ModelProto()
        self.onnx.OnnxParser(self.TEXT).Parse(model)
        return model

    @cached_property
    def graph(self):
        return self.onnx.ImportModelProto(self.model)

    def node(self, kind):
        return next(node for node in self.graph if node.kind().toString() == kind)

    @property
    def destroyed(self):
        node = self.node("Neg")
        value = node.output()
        node.destroy()
        return node, value


ONNX = {
    "Graph": [lambda ox, s: s.graph, lambda ox, s: ox.Graph()],
    "Node": [
        lambda ox, s: s.node("LeakyRelu"),
        lambda ox, s: s.node("Neg"),
        lambda ox, s: s.graph.return_node(),
        lambda ox, s: s.graph.inputs()[0].node(),
        lambda ox, s: s.graph.create(ox.Symbol("Relu")),
        lambda ox, s: ox.Graph().create(ox.Symbol("Relu")),
        lambda ox, s: s.destroyed[0],
    ],
    "Value": [
        lambda ox, s: s.node("LeakyRelu").output(),
        lambda ox, s: s.graph.inputs()[1],
        lambda ox, s: s.node("Add").input(1),
        lambda ox, s: ox.Graph().addInput(),
        lambda ox, s: s.destroyed[1],
    ],
    "Symbol": [lambda ox, s: ox.Symbol("alpha"), lambda ox, s: ox.Symbol("other")],
    "Tensor": [lambda ox, s: ox.Tensor(), lambda ox, s: s.graph.initializers()[0]],
    "ModelProto": [lambda ox, s: s.model, lambda ox, s: ox.ModelProto()],
    "OpSchema": [lambda ox, s: ox.OpSchemaRegistry.Schema("Gelu"), lambda ox, s: ox.OpSchema()],
    "protobuf.Descriptor": [lambda ox, s: ox.TypeProto.descriptor()],
    "protobuf.FieldDescriptor": [lambda ox, s, at=at: ox.NodeProto.descriptor().field(at) for at in (0, 2, 6)],
}

OF_MODULE = {"tensorflow_cpp": (TensorFlowScene, TENSORFLOW), "onnx_cpp": (OnnxScene, ONNX)}
