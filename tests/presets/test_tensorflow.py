from pathlib import Path

import pytest
from running import ROOT, python, report, share_bound

pytestmark = pytest.mark.full
EXAMPLES = ROOT / "docs" / "examples"


@pytest.fixture(scope="module")
def saved(official, tmp_path_factory):
    """A SavedModel and a checkpoint that official TensorFlow wrote, and the model's output."""
    folder = tmp_path_factory.mktemp("saved")
    code = f"""
        import tensorflow as tf
        model = tf.Module()
        model.w = tf.Variable([[0.5], [1.5], [-2.0]], name="w")
        inputs = [tf.TensorSpec([None, 3], name="x")]
        model.run = tf.function(lambda x: {{"y": tf.tanh(x @ model.w)}}, input_signature=inputs)
        tf.saved_model.save(model, "{folder}/model", signatures=model.run)
        tf.train.Checkpoint(model=model).write("{folder}/checkpoint")
        print(model.run([[1.0, 2.0, 3.0]])["y"].numpy().tolist())
    """
    return folder, python(code, executable=official, env={"AUTOGRAPH_VERBOSITY": "0"}).splitlines()[-1]


def test_nearly_all_is_bound_and_the_compiler_drops_nothing(whole_tensorflow):
    rows = report(whole_tensorflow, "tensorflow_cpp")
    assert share_bound(rows) >= 0.95
    assert [row["name"] for row in rows if row.get("cause") == "compiler"] == []


def test_every_class_is_constructed(whole_tensorflow):
    constructed, fields = python(
        Path(__file__).with_name("construct_all.py"), whole_tensorflow, arguments=["tensorflow_cpp"]
    ).split()[-2:]
    assert int(constructed) > 1000 and int(fields) > 500


@pytest.mark.parametrize("script", ["tf_fit.py", "tf_eager.py"])
def test_example(whole_tensorflow, script):
    python(EXAMPLES / script, whole_tensorflow)


def test_saved_model(whole_tensorflow, saved):
    folder, expected = saved
    assert python(EXAMPLES / "tf_saved_model.py", whole_tensorflow, arguments=[folder / "model"]).strip() == expected


def test_checkpoint(whole_tensorflow, saved):
    listed = python(EXAMPLES / "tf_checkpoint.py", whole_tensorflow, arguments=[saved[0] / "checkpoint"])
    assert listed == "w [[0.5], [1.5], [-2.0]]\n"


def test_records(whole_tensorflow, official, tmp_path):
    python(EXAMPLES / "tf_records.py", whole_tensorflow, arguments=[tmp_path / "records"])
    code = f"""
        import tensorflow as tf
        records = tf.data.TFRecordDataset("{tmp_path}/records")
        examples = [tf.train.Example.FromString(record.numpy()) for record in records]
        assert [list(e.features.feature["powers"].int64_list.value) for e in examples] == [[0, 0], [1, 1], [2, 4]]
    """
    python(code, executable=official)


@pytest.mark.parametrize(
    "order", ["tensorflow_cpp, onnx_cpp, tensorflow, onnx", "onnx, tensorflow, onnx_cpp, tensorflow_cpp"]
)
def test_beside_the_official_packages(whole_tensorflow, whole_onnx, official, order):
    code = f"""
        import {order}
        import ml_dtypes, numpy
        graph = tensorflow_cpp.TrackableObjectGraph()
        graph.add_nodes().add_children().set_local_name("child")
        theirs = graph.to_python()
        assert theirs.nodes[0].children[0].local_name == "child" and type(graph).from_python(theirs) == graph
        assert tensorflow.reduce_sum([1, 2]).numpy() == 3
        assert isinstance(onnx_cpp.ModelProto().to_python(), onnx.ModelProto)
        assert tensorflow_cpp.Tensor(numpy.array([1.5], ml_dtypes.bfloat16)).numpy()[0] == 1.5
    """
    python(code, whole_tensorflow, executable=official)


def test_tensors(whole_tensorflow):
    code = """
        import numpy as np, pytest, tensorflow_cpp as tf
        integers = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64"
        for dtype in (integers + " float16 float32 float64 complex64 complex128").split():
            for array in (np.arange(6).reshape(2, 3).astype(dtype).T, np.ones((), dtype), np.ones((0, 2), dtype)):
                back = tf.Tensor(array).numpy()
                assert back.dtype == dtype and back.shape == array.shape and (back == array).all()
        tensor = tf.Tensor(np.zeros(2, ">i4"))
        shared = tensor.numpy()
        shared[1] = 1
        assert tensor.tensor_data() == bytes([0, 0, 0, 0, 1, 0, 0, 0])
        tensor.assign(tf.Tensor())
        del tensor
        assert list(shared) == [0, 1] and tf.Tensor([b"a\\0", "b"]).numpy().tolist() == [b"a\\0", b"b"]
        one = tf.Tensor([1])
        for bad in (lambda: one.dim_size(1), lambda: tf.TensorShape([-2]), lambda: one.Slice(0, 2)):
            with pytest.raises((IndexError, ValueError, tf.StatusError)):
                bad()
    """
    python(code, whole_tensorflow)


def test_failures_raise_and_attributes_are_kept(whole_tensorflow):
    code = """
        import pytest, tensorflow_cpp as tf
        from tensorflow_cpp import ops
        with pytest.raises(tf.StatusError, match="Dimensions must be equal") as caught:
            ops.MatMul(tf.Scope.NewRootScope(), [[1.0, 2.0]], [[1.0, 2.0]])
        assert caught.value.code == 3
        with pytest.raises(tf.StatusError, match="nowhere"):
            tf.BundleReader(tf.Env.Default(), "/nowhere/checkpoint")
        with pytest.raises(tf.StatusError, match="NoSuchOp"):
            tf.TFE_NewOp(tf.TFE_NewContext(tf.TFE_NewContextOptions()), "NoSuchOp")
        attributes = ops.Conv2D.DataFormat("".join(["NH", "WC"])).Dilations([1, 2, 2, 1]).UseCudnnOnGpu(False)
        output = ops.Const(tf.Scope.NewRootScope(), 1.0)
        junk = [[9] * 4 for _ in range(1000)]
        assert attributes.data_format_ == "NHWC" and attributes.dilations_ == [1, 2, 2, 1]
        assert output.name() == "Const:0"
    """
    python(code, whole_tensorflow)


def test_messages(whole_tensorflow):
    code = """
        import copy, numpy, pytest, tensorflow_cpp as tf
        with pytest.raises(TypeError, match="read-only"):
            tf.ConfigProto().gpu_options().set_allow_growth(True)
        config = tf.ConfigProto()
        live, frozen = config.mutable_gpu_options(), config.gpu_options()
        live.set_allow_growth(True)
        config.mutable_device_count()["CPU"] = 2
        assert frozen.allow_growth() and dict(config.device_count()) == {"CPU": 2} and copy.deepcopy(config) == config
        changes = "Clear()", "clear_gpu_options()", "Swap(tf.ConfigProto())", "release_gpu_options()"
        for change in (*changes, "CopyFrom(config)", "ParseFromString(b'')"):
            parent = tf.ConfigProto()
            child = parent.mutable_gpu_options().mutable_experimental()
            eval(f"parent.{change}")
            with pytest.raises(ValueError):
                child.ByteSizeLong()
        released = config.release_gpu_options()
        other = tf.ConfigProto()
        other.set_allocated_gpu_options(released)
        assert other.gpu_options().allow_growth() and not config.has_gpu_options() and released.isNull()
        value = tf.AttrValue()
        listed = value.mutable_list()
        value.mutable_list().add_f(1)
        floats = numpy.asarray(listed.f())
        with pytest.raises(BufferError):
            listed.add_f(2)
        del floats
        value.set_i(3)
        assert value.value_case() == tf.AttrValue.kI and listed.isNull()
    """
    python(code, whole_tensorflow)


def test_memory_is_flat_over_many_runs(whole_tensorflow):
    code = """
        import numpy, psutil, tensorflow_cpp as tf
        scope, graph, session = tf.Scope.NewRootScope(), tf.GraphDef(), tf.NewSession(tf.SessionOptions())
        tf.ops.Square(scope.WithOpName("y"), tf.ops.Placeholder(scope.WithOpName("x"), tf.DT_DOUBLE))
        scope.ToGraphDef(graph)
        session.Create(graph)
        def memory_after(runs):
            for _ in range(runs):
                assert session.Run([("x", numpy.full(4, 3.0))], ["y"], [])[0].numpy()[0] == 9
            return psutil.Process().memory_info().rss
        before = memory_after(5_000)
        assert memory_after(100_000) - before < 1 << 20
    """
    python(code, whole_tensorflow)
