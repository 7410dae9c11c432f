import sys

import mp

total, factorial, term = mp.mpfr_t(), mp.mpfr_t(), mp.mpfr_t()
mp.mpfr_init2(factorial, 200)
mp.mpfr_set_d(factorial, 1.0, mp.MPFR_RNDD)
mp.mpfr_init2(total, 200)
mp.mpfr_set_d(total, 1.0, mp.MPFR_RNDD)
mp.mpfr_init2(term, 200)
for i in range(1, 101):
    mp.mpfr_mul_ui(factorial, factorial, i, mp.MPFR_RNDU)
    mp.mpfr_set_d(term, 1.0, mp.MPFR_RNDD)
    mp.mpfr_div(term, term, factorial, mp.MPFR_RNDD)
    mp.mpfr_add(total, total, term, mp.MPFR_RNDD)
mp.mpfr_out_str(sys.stdout, 10, 0, total, mp.MPFR_RNDD)
print()
for number in (total, factorial, term):
    mp.mpfr_clear(number)
mp.mpfr_free_cache()
