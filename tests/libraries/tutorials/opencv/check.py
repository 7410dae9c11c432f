import cvx as cv
import numpy as np

image = (np.arange(64).reshape(8, 8) * 3).astype(np.uint8)
src, dst = cv.Mat(8, 8, cv.CV_8UC1, image), cv.Mat()
cv.blur(src, dst, cv.Size(3, 3))
assert np.asarray(dst).shape == (8, 8) and np.asarray(dst)[0].tolist() == [18, 19, 22, 25, 28, 31, 34, 35]
cv.resize(src, dst, cv.Size(4, 4))
assert np.asarray(dst)[3].tolist() == [158, 164, 170, 176]
planes = []
cv.split(cv.Mat(2, 2, cv.CV_8UC3, cv.Scalar(0, 0, 255)), planes)
assert len(planes) == 3
