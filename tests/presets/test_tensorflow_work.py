"""The examples of everyday work agree with the official package, and what goes wrong in that work raises."""

import pytest
from running import ROOT, python

pytestmark = pytest.mark.full
EXAMPLES = ROOT / "docs" / "examples"
PRELUDE = """
        import numpy as np, tensorflow_cpp as tf
        from pytest import raises
        from tensorflow_cpp import ops

        def session_of(scope):
            graph, session = tf.GraphDef(), tf.NewSession(tf.SessionOptions())
            scope.ToGraphDef(graph)
            session.Create(graph)
            return session

        scope, env = tf.Scope.NewRootScope(), tf.Env.Default()
"""


@pytest.fixture
def run(whole_tensorflow):
    return lambda code: python(PRELUDE + code, whole_tensorflow)


def test_examples_agree_with_the_official_package(whole_tensorflow, official, tmp_path):
    def example(name, *arguments):
        return python(EXAMPLES / f"tf_{name}.py", whole_tensorflow, arguments=arguments).splitlines()

    assert example("graphs", tmp_path) == ["Tensor<type: float shape: [] values: 6>"]
    described, *any_op = example("any_op")
    assert described.endswith("op=StaticRegexReplace> {'pattern': 'o', 'replace_global': True, 'rewrite': 'O'}")
    failure, *kernel = example("kernel")
    assert failure == "INVALID_ARGUMENT ValueError('an input is not a number')"
    *records, missing = example("file_system", tmp_path / "words")
    assert missing == "NOT_FOUND"
    code = f"""
        import pathlib, tensorflow as tf
        from google.protobuf import text_format
        from tensorflow.python.eager import monitoring
        from tensorflow.python.grappler import tf_optimizer

        def graph(name):
            return text_format.Parse(pathlib.Path("{tmp_path}", name).read_text(), tf.compat.v1.GraphDef())
        def outline(graph):
            return sorted((node.name, node.op, sorted(node.input)) for node in graph.node)
        meta_graph = tf.compat.v1.MetaGraphDef(graph_def=graph("before.pbtxt"))
        meta_graph.collection_def["train_op"].node_list.value.append("y")
        optimized = tf_optimizer.OptimizeGraph(tf.compat.v1.ConfigProto(), meta_graph)
        assert outline(optimized) == outline(graph("after.pbtxt")), (optimized, graph("after.pbtxt"))

        shout = tf.raw_ops.StaticRegexReplace(input=["to be", "or not"], pattern="o", rewrite="O")
        print([shout.numpy().tolist(), tf.add_n([tf.constant([n, 2 * n]) for n in (1, 10, 100)]).numpy().tolist()])
        print(tf.nn.leaky_relu([[-3.0, 0.0], [2.0, -0.5]], alpha=0.5).numpy().tolist())
        print([record.numpy() for record in tf.data.TFRecordDataset("{tmp_path}/words")])

        requests, version = monitoring.Counter("/requests", "", "page"), monitoring.StringGauge("/version", "")
        waits = monitoring.Sampler("/waits", monitoring.ExponentialBuckets(1.0, 2.0, 4), "")
        version.get_cell().set("1.2")
        for page, seconds in ("home", 0.5), ("cart", 3.0), ("home", 3.5):
            requests.get_cell(page).increase_by(1)
            waits.get_cell().add(seconds)
        print([(page, requests.get_cell(page).value()) for page in ("cart", "home")])
        print(version.get_cell().value())
        print(waits.get_cell().value().sum, list(waits.get_cell().value().bucket))

        node = tf.compat.v1.NodeDef(name="sum", op="Add", input=["a", "b"])
        node.attr["T"].type = tf.float32.as_datatype_enum
        print(text_format.MessageToString(node))
        for field in node.DESCRIPTOR.fields:
            print(field.number, field.name, field.is_repeated)
    """
    ours = [*any_op, *kernel, *records, *example("metrics"), *example("messages")]
    assert ours == python(code, executable=official).splitlines()


def test_graphs(run):
    run("""
        x = ops.Placeholder(scope, tf.DT_FLOAT, ops.Placeholder.Shape([None, 3]))
        negated = ops.Neg(scope, x)
        node, graph = negated.node(), scope.graph()
        assert len(graph.nodes()) == 4 and [one.name() for one in node.in_nodes()] == ["Placeholder"]
        assert tf.GetNodeAttr(node.attrs(), "T") is tf.DT_FLOAT
        assert tf.GetNodeAttr(x.node().attrs(), "shape").dim_sizes() == [-1, 3]
        assert repr(node) == "<Node 'Negate' op=Neg>" and repr(negated) == "<Operation 'Negate' op=Neg>"
        assert repr(negated.y) == "<Output 'Negate:0' dtype=float>" and tf.Output().node() is None
        for bad in (lambda: node.output_type(1), lambda: graph.FindNodeId(10**4)):
            with raises(IndexError):
                bad()
        with raises(ValueError, match="no node"):
            tf.AddSymbolicGradients(scope, [tf.Output()], [x])
        with raises(TypeError, match="has no attribute colour"):
            scope.AddOp("Neg", x, colour=1)
        built = tf.NodeBuilder("cast", "Cast").Input(node).Attr("DstT", tf.DT_INT32).Finalize(graph)
        assert built.output_type(0) is tf.DT_INT32
        source, definition = node.input_edge(0).src(), node.def_()
        tf.PruneForReverseReachability(graph, [source])
        assert source.name() == "Placeholder"
        for gone in (node.name, definition.name, negated.y.name):
            with raises(ValueError):
                gone()
    """)


def test_tensors_do_not_alias_weights_or_change_type(run):
    run("""
        import tempfile
        ops.Const(scope, [1.0, 2.0])
        session = session_of(scope)
        session.Run([], ["Const"], [])[0].numpy()[:] = 0
        assert session.Run([], ["Const"], [])[0].numpy().tolist() == [1, 2]
        values = 1.5, 3, 2**40, True, np.int64(3), np.uint8(3), [1, 2.5], [[1], [2**40]], [], 1j
        types = "float32 int32 int64 bool int64 uint8 float32 int64 float32 complex128".split()
        assert [tf.Tensor(value).numpy().dtype.name for value in values] == types
        assert tf.Tensor(tf.DT_FLOAT, [2, 3]).numpy().shape == (2, 3)
        with raises((TypeError, ValueError)):
            tf.Tensor([[1], [2, 3]])
        with raises(ValueError, match="rank"):
            tf.PartialTensorShape().dim_sizes()
        with tempfile.TemporaryDirectory() as folder:
            with tf.BundleWriter(env, f"{folder}/f") as writer:
                writer.Add("a", np.arange(6.0))
            with raises(TypeError, match="holds double"):
                tf.BundleReader(env, f"{folder}/f").Lookup("a", tf.Tensor(np.zeros(6, "int64")))
    """)


def test_a_failed_check_raises(run):
    run("""
        proto = tf.TensorShapeProto.from_text("dim { size: -1 }")
        with raises(RuntimeError, match=r"tensor_shape.cc:\\d+: Check failed"):
            tf.TensorShape(proto)
        shape = tf.TensorShape([1])
        with raises(RuntimeError, match=r"tensor_shape.h:\\d+: Check failed: n <= dims"):
            shape.RemoveLastDims(2)
        with raises(ValueError, match="half changed"):
            shape.dims()
    """)


def test_failures_in_python_ops(run):
    run("""
        define = tf.OpDefBuilder("Two").Output("y: float").Finalize
        tf.OpRegistry.Global().Register(define)
        with raises(tf.StatusError) as caught:
            tf.OpRegistry.Global().Register(define)
        assert caught.value.code is tf.error.ALREADY_EXISTS and "ALREADY_EXISTS" in str(caught.value)

        class Factory(tf.kernel_factory.OpKernelFactory):
            def Create(self, construction):
                raise KeyError("mine")

        tf.kernel_factory.OpKernelRegistrar(tf.KernelDefBuilder("Two").Device("CPU").Build(), "Two", Factory())
        session = tf.NewSession(tf.SessionOptions())
        session.Create(tf.GraphDef.from_text('node { name: "y" op: "Two" }'))
        with raises(tf.StatusError, match="mine") as caught:
            session.Run([], ["y"], [])
        assert isinstance(caught.value, KeyError)
        session.Close()
    """)


def test_files(run):
    run("""
        import tempfile
        with tempfile.TemporaryDirectory() as folder:
            file = env.NewWritableFile(f"{folder}/f")
            writer = tf.io.RecordWriter(file, tf.io.RecordWriterOptions.CreateRecordWriterOptions("GZIP"))
            file.Close()
            del writer
            with raises(tf.StatusError, match="closed"):
                file.Append(b"a")
            records = [bytes([n % 256]) * n for n in range(1000)]
            with env.NewWritableFile(f"{folder}/f") as file, tf.io.RecordWriter(file) as writer:
                for record in records:
                    writer.WriteRecord(record)
            file = env.NewRandomAccessFile(f"{folder}/f")
            reader = tf.io.RecordReader(file)
            assert list(reader) == list(reader) == list(tf.io.SequentialRecordReader(file)) == records
            with raises(ValueError, match="too short"):
                file.Read(0, 90_000, bytearray(4))
            with open(f"{folder}/f", "r+b") as damaged:
                damaged.seek(100)
                damaged.write(b"damage")
            with raises(tf.StatusError, match="DATA_LOSS"):
                list(tf.io.RecordReader(file))
    """)


def test_messages(run):
    run("""
        import tempfile
        assert tf.eager.WaitQueueDoneResponse().SerializeAsString() == b""
        value = tf.AttrValue()
        shape = value.mutable_shape()
        with tempfile.NamedTemporaryFile() as empty:
            tf.ReadBinaryProto(env, empty.name, value)
        with raises(ValueError, match="no longer valid"):
            shape.dim_size()
        with raises(KeyError):
            tf.NodeDef().attr()["absent"]
        with raises(ValueError, match="1:"):
            tf.NodeDef.from_text("colour: 1")
    """)


def test_c_api(run):
    run("""
        import tempfile
        def port(operation):
            output = tf.TF_Output()
            output.oper, output.index = operation, 0
            return output

        def add(graph, kind, name, *inputs, after=()):
            description = tf.TF_NewOperation(graph, kind, name)
            for operation in inputs:
                tf.TF_AddInput(description, port(operation))
            for operation in after:
                tf.TF_AddControlInput(description, operation)
            if kind == "Placeholder":
                tf.TF_SetAttrType(description, "dtype", tf.TF_FLOAT)
            return tf.TF_FinishOperation(description)

        graph = tf.TF_NewGraph()
        waits = [add(graph, "NoOp", f"n{n}") for n in range(40)]
        x = add(graph, "Placeholder", "x")
        negated, squared = add(graph, "Neg", "negated", x, after=waits), add(graph, "Square", "squared", x)
        count, controls = tf.TF_OperationGetControlInputs(negated, 50)
        assert count == 40 and sorted(map(tf.TF_OperationName, controls)) == sorted(map(tf.TF_OperationName, waits))
        (slope,) = tf.TF_AddGradients(graph, [port(squared)], [port(x)])
        buffer = tf.TF_NewBuffer()
        tf.TF_OperationToNodeDef(x, buffer)
        assert b"Placeholder" in bytes(buffer.data)
        session = tf.TF_NewSession(graph, tf.TF_NewSessionOptions())
        del graph
        fed = tf.TF_TensorFromTensor([3.0])
        fetched = tf.TF_SessionRun(session, None, [port(x)], [fed], [port(negated), port(squared), slope])
        assert [np.frombuffer(tf.TF_TensorData(one), "float32")[0] for one in fetched] == [-3, 9, 6]

        context = tf.TFE_NewContext(tf.TFE_NewContextOptions())
        op = tf.TFE_NewOp(context, "Neg")
        tf.TFE_OpAddInput(op, tf.TFE_NewTensorHandle(fed))
        tf.TFE_DeleteContext(context)
        assert len(tf.TFE_Execute(op)) == 1

        with tempfile.NamedTemporaryFile() as file:
            handle = tf.TF_NewWritableFile(file.name)
            tf.TF_CloseWritableFile(handle)
            with raises(ValueError):
                tf.TF_AppendWritableFile(handle, "x")
    """)
