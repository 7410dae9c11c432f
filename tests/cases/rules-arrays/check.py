import case
import numpy as np

assert case.divide(7, 2) == (3, 1) and case.shout("a") == "a!" and case.total(2.0, [1, 2]) == 6
assert case.squares(10) == (3, [0, 1, 4]) and case.squares(2) == (2, [0, 1]) and case.letters(["ab", "c"]) == 3
image = case.Image()
np.asarray(image.data())[0] = 9
assert image.data() == [9, 2, 3] and image.raw() == b"\x09\x02"
