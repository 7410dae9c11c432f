import ff

given, result = ff.fftw_alloc_complex(4), ff.fftw_alloc_complex(4)
plan = ff.fftw_plan_dft_1d(4, given, result, ff.FFTW_FORWARD, ff.FFTW_ESTIMATE)
for i in range(4):
    given[i][0], given[i][1] = i + 1, 0
ff.fftw_execute(plan)
for i in range(4):
    print(result[i][0], result[i][1])
ff.fftw_destroy_plan(plan)
ff.fftw_free(given)
ff.fftw_free(result)
