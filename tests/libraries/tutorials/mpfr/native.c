#include <stdio.h>
#include <mpfr.h>

int main(void) {
  mpfr_t sum, factorial, term;
  mpfr_init2(factorial, 200);
  mpfr_set_d(factorial, 1.0, MPFR_RNDD);
  mpfr_init2(sum, 200);
  mpfr_set_d(sum, 1.0, MPFR_RNDD);
  mpfr_init2(term, 200);
  for (unsigned i = 1; i <= 100; i++) {
    mpfr_mul_ui(factorial, factorial, i, MPFR_RNDU);
    mpfr_set_d(term, 1.0, MPFR_RNDD);
    mpfr_div(term, term, factorial, MPFR_RNDD);
    mpfr_add(sum, sum, term, MPFR_RNDD);
  }
  mpfr_out_str(stdout, 10, 0, sum, MPFR_RNDD);
  putchar('\n');
  mpfr_clear(sum);
  mpfr_clear(factorial);
  mpfr_clear(term);
  mpfr_free_cache();
}
