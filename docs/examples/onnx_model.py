"""List the schemas; parse, check, inline, infer, convert and print a model; edit it through the IR."""

import onnx_cpp as onnx

assert "Relu" in {schema.Name() for schema in onnx.OpSchemaRegistry.get_all_schemas()}

model = onnx.ModelProto()
onnx.OnnxParser("""
    <ir_version: 10, opset_import: ["": 18, "local": 1]>
    example (float[N, 3] x) => (float[N, 3] z) {
        y = local.Twice(x)
        z = Relu(y)
    }
    <domain: "local", opset_import: ["": 18]>
    Twice (a) => (b) { b = Add(a, a) }
""").Parse(model)
onnx.checker.check_model(model)

onnx.inliner.InlineLocalFunctions(model)
onnx.shape_inference.InferShapes(model)
assert [node.op_type() for node in model.graph().node()] == ["Add", "Relu"]
assert str(model.graph().value_info(0).type()) == "float[N,3]"

model = onnx.version_conversion.ConvertVersion(model, 21)
assert model.opset_import(0).version() == 21

graph = onnx.ImportModelProto(model)
relu = graph.outputs()[0].node()
negate = graph.create(onnx.Symbol("Neg"), [relu.input()], 1)
negate.insertBefore(relu)
relu.replaceInput(0, negate.output())
edited = onnx.PrepareOutput(model)
onnx.ExportModelProto(edited, graph)
onnx.checker.check_model(edited)
assert [node.op_type() for node in edited.graph().node()] == ["Add", "Neg", "Relu"]
print(edited)
