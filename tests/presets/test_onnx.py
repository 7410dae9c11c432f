from pathlib import Path

import pytest
from running import ROOT, python, report, share_bound

pytestmark = pytest.mark.full


def test_nearly_all_is_bound_and_the_compiler_drops_nothing(whole_onnx):
    rows = report(whole_onnx, "onnx_cpp")
    assert share_bound(rows) >= 0.95
    assert [row["name"] for row in rows if row.get("cause") == "compiler"] == []


def test_every_class_is_constructed(whole_onnx):
    constructed, fields = python(
        Path(__file__).with_name("construct_all.py"), whole_onnx, arguments=["onnx_cpp"]
    ).split()[-2:]
    assert int(constructed) > 780 and int(fields) > 70


def test_example(whole_onnx):
    assert "= Neg" in python(ROOT / "docs" / "examples" / "onnx_model.py", whole_onnx)


def test_every_model_agrees_with_the_official_package(whole_onnx, official):
    assert python(Path(__file__).with_name("compare_onnx.py"), whole_onnx, executable=official).split()[-1] == "1914"


def test_external_data_agrees_with_the_official_package(whole_onnx, official, tmp_path):
    code = f"""
        import numpy, onnx, subprocess, sys
        from onnx import helper, numpy_helper
        arrays = {{"large": numpy.arange(1000, dtype="float32"), "small": numpy.ones(1, "float32")}}
        weights = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
        output = helper.make_tensor_value_info("y", 1, [1000])
        graph = helper.make_graph([helper.make_node("Add", list(arrays), ["y"])], "g", [], [output], weights)
        paths = "{tmp_path}/first.onnx", "{tmp_path}/second.onnx"
        onnx.save(helper.make_model(graph), paths[0], save_as_external_data=True)
        subprocess.run([sys.executable, "{ROOT}/docs/examples/onnx_files.py", *paths], check=True)
        assert [one.data_location for one in onnx.load(paths[1], load_external_data=False).graph.initializer] == [1, 0]
        for tensor in onnx.load(paths[1]).graph.initializer:
            assert (numpy_helper.to_array(tensor) == 2 * arrays[tensor.name]).all()
    """
    python(code, whole_onnx, executable=official)
    code = f"""
        import onnx_cpp as onnx, pytest
        model = onnx.load("{tmp_path}/second.onnx", load_external_data=False)
        model.mutable_graph().mutable_initializer(0).mutable_external_data(0).set_value("../elsewhere")
        onnx.save(model, "{tmp_path}/third.onnx")
        with pytest.raises(ValueError, match="not inside the model's folder"):
            onnx.load("{tmp_path}/third.onnx")
    """
    python(code, whole_onnx)


def test_schemas_and_the_ir(whole_onnx):
    code = """
        import onnx_cpp as onnx
        from pytest import raises
        attribute = onnx.OpSchema().Attr("axis", "", onnx.AttributeProto.INT, 1).attributes()["axis"]
        assert not attribute.required and attribute.default_value.i() == 1

        onnx.OpSchemaRegistry.DomainToVersionRange.Instance().AddDomainToVersion("mine", 1, 1)
        schema = onnx.OpSchema()
        schema.SetName("Op").SetDomain("mine").SinceVersion(1).Input(0, "x" * 40, "", "tensor(float)")
        onnx.RegisterSchema(schema)
        held = onnx.OpSchemaRegistry.Schema("Op", 1, "mine")
        onnx.DeregisterSchema("Op", 1, "mine")
        assert held.inputs()[0].GetName() == "x" * 40 and repr(held) == "<OpSchema mine.Op since version 1>"
        assert onnx.OpSchemaRegistry.Schema("Op", 1, "mine") is None

        model = onnx.ModelProto()
        text = '<ir_version: 10, opset_import: ["": 18]> g (float[3] x) => (float[3] z)'
        onnx.OnnxParser(text + "{ y = Neg(x) w = Identity(y) z = Relu(w) }").Parse(model)
        with raises(TypeError):
            onnx.shape_inference.InferShapes(model, None)
        with raises(IndexError):
            model.descriptor().field(5000)
        with raises(onnx.StatusError, match="FAIL"):
            onnx.OnnxParser("no model").Parse(onnx.ModelProto())
        graph = onnx.ImportModelProto(model)
        for node in graph.nodes():
            if node.kind().toString() == "Identity":
                source, output = node.input(), node.output()
                output.replaceAllUsesWith(source)
                node.destroy()
        # The importer adds a node of its own, for inputs that are left out.
        assert list(map(repr, graph)) == ["<Node Undefined()>", "<Node y = Neg(x)>", "<Node z = Relu(y)>"]
        assert [use.user.kind().toString() for use in source.uses()] == ["Relu"]
        with raises(ValueError):
            output.uniqueName()
    """
    python(code, whole_onnx)
