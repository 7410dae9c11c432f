"""Write Examples to a TFRecord file, and read them back. Usage: tf_records.py FILE"""

import sys

import tensorflow_cpp as tf

file = tf.Env.Default().NewWritableFile(sys.argv[1])
writer = tf.io.RecordWriter(file)
for number in range(3):
    feature, example = tf.Feature(), tf.Example()
    feature.mutable_int64_list().mutable_value().extend([number, number**2])
    example.mutable_features().mutable_feature()["powers"] = feature
    writer.WriteRecord(example.SerializeAsString())
writer.Close()
file.Close()

reader, offset = tf.io.RecordReader(tf.Env.Default().NewRandomAccessFile(sys.argv[1])), 0
for number in range(3):
    offset, record = reader.ReadRecord(offset)
    example.ParseFromString(record)
    assert list(example.features().feature()["powers"].int64_list().value()) == [number, number**2]
