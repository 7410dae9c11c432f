"""Prints, as JSON, the CPU time of everyday work with the two big presets and with the official packages.

Usage: daily_work.py FOLDER, with a Python that has the official packages.
"""

import json
import sys
import time
import timeit

import numpy
import onnx
import onnx_cpp
import tensorflow
import tensorflow_cpp as tf
from onnx import helper, numpy_helper

NODES, RECORDS = 5_000, 20_000
NUMBERS, FLOATS, WORDS = list(range(100)), [n / 2 for n in range(100)], [b"word"] * 10


def model_bytes():
    nodes = [helper.make_node("LeakyRelu", [f"x{n}"], [f"x{n + 1}"], f"node{n}", alpha=0.5) for n in range(NODES)]
    ends = [[helper.make_tensor_value_info(f"x{n}", 1, [1, 8])] for n in (0, NODES)]
    return helper.make_model(helper.make_graph(nodes, "g", *ends)).SerializeToString()


def our_example():
    example = tf.Example()
    features = example.mutable_features().mutable_feature()
    features["numbers"].mutable_int64_list().mutable_value().extend(NUMBERS)
    features["floats"].mutable_float_list().mutable_value().extend(FLOATS)
    features["words"].mutable_bytes_list().mutable_value().extend(WORDS)
    return example


def their_example():
    example = tensorflow.train.Example()
    features = example.features.feature
    features["numbers"].int64_list.value.extend(NUMBERS)
    features["floats"].float_list.value.extend(FLOATS)
    features["words"].bytes_list.value.extend(WORDS)
    return example


def parsed(kind, data):
    message = kind()
    message.ParseFromString(data)
    return message


model, example, records = model_bytes(), their_example().SerializeToString(), f"{sys.argv[1]}/records"
with tensorflow.io.TFRecordWriter(records) as writer:
    for _ in range(RECORDS):
        writer.write(example[:100])
our_model, their_model = parsed(onnx_cpp.ModelProto, model), parsed(onnx.ModelProto, model)
million, small, large = list(range(10**6)), numpy.ones((4, 4), "float32"), numpy.ones((1000, 1000), "float32")
our_tensor, their_tensor = tf.Tensor(small), tensorflow.constant(small)

WORK = {
    "parse an ONNX model of 5,000 nodes": (
        lambda: parsed(onnx_cpp.ModelProto, model),
        lambda: parsed(onnx.ModelProto, model),
    ),
    "parse an Example": (lambda: parsed(tf.Example, example), lambda: parsed(tensorflow.train.Example, example)),
    "build an Example": (our_example, their_example),
    "read 20,000 records": (
        lambda: list(tf.io.RecordReader(tf.Env.Default().NewRandomAccessFile(records))),
        lambda: list(tensorflow.compat.v1.io.tf_record_iterator(records)),
    ),
    "a million-int list to a tensor": (lambda: tf.Tensor(million), lambda: tensorflow.constant(million)),
    "Tensor.numpy() of 16 floats": (our_tensor.numpy, their_tensor.numpy),
    "ONNX from_numpy of 16 floats": (
        lambda: onnx_cpp.TensorProto.from_numpy(small),
        lambda: numpy_helper.from_array(small),
    ),
    "ONNX from_numpy of a million floats": (
        lambda: onnx_cpp.TensorProto.from_numpy(large),
        lambda: numpy_helper.from_array(large),
    ),
    "walk 5,000 ONNX nodes": (
        lambda: [(node.op_type(), list(node.input())) for node in our_model.graph().node()],
        lambda: [(node.op_type, list(node.input)) for node in their_model.graph.node],
    ),
}


def microseconds(work):
    timer = timeit.Timer(work, timer=time.process_time)
    count = max(1, int(0.02 / max(timer.timeit(2) / 2, 1e-6)))
    return timer.timeit(count) / count * 1e6


best = {}
# The rounds interleave the two, so that noise falls on both alike.
for _ in range(7):
    for name, pair in WORK.items():
        for tool, work in zip(("bindwright", "official"), pair, strict=True):
            best.setdefault(name, {})[tool] = min(microseconds(work), best.get(name, {}).get(tool, float("inf")))
print(json.dumps({"CPU microseconds of everyday work": best}))
