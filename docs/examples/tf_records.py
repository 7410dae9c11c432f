"""Write Examples to a TFRecord file, and read them back. Usage: tf_records.py FILE"""

import sys

import tensorflow_cpp as tf

env = tf.Env.Default()
with env.NewWritableFile(sys.argv[1]) as file, tf.io.RecordWriter(file) as writer:
    for number in range(3):
        example = tf.Example()
        powers = example.mutable_features().mutable_feature()["powers"]
        powers.mutable_int64_list().mutable_value().extend([number, number**2])
        writer.WriteRecord(example.SerializeAsString())

for number, record in enumerate(tf.io.RecordReader(env.NewRandomAccessFile(sys.argv[1]))):
    example.ParseFromString(record)
    assert list(example.features().feature()["powers"].int64_list().value()) == [number, number**2]
