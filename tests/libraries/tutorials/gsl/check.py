import array
import math

import gl

print(f"{gl.gsl_sf_bessel_J0(5.0):.15f}")
generator = gl.gsl_rng_alloc(gl.gsl_rng_mt19937)
print(f"{gl.gsl_rng_uniform(generator):.10f}")
gl.gsl_rng_free(generator)
print(f"{gl.gsl_stats_mean([17.2, 18.1, 16.5, 18.3, 12.6], 1, 5):.6f}")
vector = gl.gsl_vector_alloc(3)
for i in range(3):
    gl.gsl_vector_set(vector, i, 1.23 + i)
print(f"{gl.gsl_vector_get(vector, 2):.2f}")
gl.gsl_vector_free(vector)
workspace = gl.gsl_integration_workspace_alloc(1000)
function = gl.gsl_function()
function.function = lambda x, params: math.log(x) / math.sqrt(x)
result, error = array.array("d", [0]), array.array("d", [0])
status = gl.gsl_integration_qags(function, 0, 1, 0, 1e-7, 1000, workspace, result, error)
print(status, f"{result[0]:.12f}", workspace.size)
gl.gsl_integration_workspace_free(workspace)
