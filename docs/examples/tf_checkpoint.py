"""List a checkpoint's variables from its object graph. Usage: tf_checkpoint.py PREFIX"""

import sys

import tensorflow_cpp as tf

reader = tf.BundleReader(tf.Env.Default(), sys.argv[1])


def read(key: str) -> tf.Tensor:
    shape = tf.TensorShape()
    tensor = tf.Tensor(reader.LookupDtypeAndShape(key, shape), shape)
    reader.Lookup(key, tensor)
    return tensor


graph = tf.TrackableObjectGraph()
graph.ParseFromString(read("_CHECKPOINTABLE_OBJECT_GRAPH").numpy().item())
for node in graph.nodes():
    for attribute in node.attributes():
        print(attribute.full_name(), read(attribute.checkpoint_key()).numpy().tolist())
