#include <fftw3.h>

int main(void) {
  fftw_complex *in = fftw_alloc_complex(4), *out = fftw_alloc_complex(4);
  fftw_plan plan = fftw_plan_dft_1d(4, in, out, FFTW_FORWARD, FFTW_ESTIMATE);
  for (int i = 0; i < 4; i++) in[i][0] = i + 1, in[i][1] = 0;
  fftw_execute(plan);
  for (int i = 0; i < 4; i++) printf("%.1f %.1f\n", out[i][0], out[i][1]);
  fftw_destroy_plan(plan);
  fftw_free(in);
  fftw_free(out);
}
