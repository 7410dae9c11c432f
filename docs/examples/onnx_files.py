"""Load a model with its external data, double its weights, and save it so again. Usage: onnx_files.py FROM TO"""

import sys

import onnx_cpp as onnx

model = onnx.load(sys.argv[1])
for weights in model.mutable_graph().mutable_initializer():
    weights.CopyFrom(onnx.TensorProto.from_numpy(weights.numpy() * 2, weights.name()))
onnx.save(model, sys.argv[2], save_as_external_data=True)
onnx.checker.check_model(sys.argv[2])
