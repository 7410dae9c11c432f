import case
import numpy

real = numpy.ones(64)
case.halve_real(real)
assert real[63] == 0.5
samples = numpy.full(64, 2 + 4j)
case.halve_complex(samples)
assert samples[63] == 1 + 2j
