"""Checks, infers and converts every model that the onnx wheel ships, both ways."""

from pathlib import Path

import numpy as np
import onnx
import onnx_cpp


def outcome(work):
    try:
        result = work()
    except Exception as error:
        return "refused" if not isinstance(error, TypeError | AttributeError) else error
    return (
        result and onnx.load_from_string(result.SerializeAsString()) if hasattr(result, "SerializeAsString") else result
    )


def inferred(model):
    copy = onnx_cpp.ModelProto(model)
    onnx_cpp.shape_inference.InferShapes(copy)
    return copy


def compare_model(path):
    theirs, ours = onnx.load_from_string(path.read_bytes()), onnx_cpp.ModelProto()
    assert ours.ParseFromString(path.read_bytes())
    pairs = [
        (lambda: onnx.checker.check_model(theirs), lambda: onnx_cpp.checker.check_model(ours)),
        (lambda: onnx.shape_inference.infer_shapes(theirs), lambda: inferred(ours)),
        # The official wrapper infers shapes first.
        (
            lambda: onnx.version_converter.convert_version(theirs, 21),
            lambda: onnx_cpp.version_conversion.ConvertVersion(inferred(ours), 21),
        ),
    ]
    for official, bound in pairs:
        assert str(outcome(official)) == str(outcome(bound)), path


def compare_tensor(path):
    theirs = onnx.TensorProto.FromString(path.read_bytes())
    array = onnx.numpy_helper.to_array(theirs)
    ours = onnx_cpp.TensorProto.from_python(theirs)
    for back in (ours.numpy(), onnx.numpy_helper.to_array(onnx_cpp.TensorProto.from_numpy(array).to_python())):
        assert back.shape == array.shape and (array.dtype == object or back.tobytes() == array.tobytes()), path


data = Path(onnx.__file__).parent / "backend" / "test" / "data"
models = sorted(data.rglob("*.onnx"))
for model in models:
    compare_model(model)
for tensor in data.glob("node/test_cast*/test_data_set_0/*.pb"):
    compare_tensor(tensor)
assert onnx_cpp.TensorProto.from_numpy(np.array(["a"])).numpy().tolist() == [b"a"]
print(len(models))
