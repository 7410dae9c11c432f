"""Run a SavedModel's signature, without importing tensorflow. Usage: tf_saved_model.py FOLDER"""

import sys

import numpy as np
import tensorflow_cpp as tf

bundle = tf.SavedModelBundle()
tf.LoadSavedModel(tf.SessionOptions(), tf.RunOptions(), sys.argv[1], {"serve"}, bundle)
signature = bundle.GetSignatures()["serving_default"]
feeds = [(signature.inputs()["x"].name(), np.array([[1, 2, 3]], "float32"))]
(result,) = bundle.GetSession().Run(feeds, [signature.outputs()["y"].name()], [])
print(result.numpy().tolist())
assert "tensorflow" not in sys.modules
