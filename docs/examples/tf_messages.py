"""Read and write a message as text, and list its fields through its descriptor."""

import tensorflow_cpp as tf

node = tf.NodeDef.from_text('name: "sum" op: "Add" input: ["a", "b"]')
node.mutable_attr()["T"].set_type(tf.DT_FLOAT)
print(node.to_text())

descriptor = node.GetDescriptor()
for field in map(descriptor.field, range(descriptor.field_count())):
    print(field.number(), field.name(), field.is_repeated())
