#include <gsl/gsl_integration.h>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_sf_bessel.h>
#include <gsl/gsl_statistics_double.h>
#include <gsl/gsl_vector_double.h>
#include <stdio.h>

static double integrand(double x, void* params) { return log(x) / sqrt(x); }

int main(void) {
  printf("%.15f\n", gsl_sf_bessel_J0(5.0));
  gsl_rng* generator = gsl_rng_alloc(gsl_rng_mt19937);
  printf("%.10f\n", gsl_rng_uniform(generator));
  gsl_rng_free(generator);
  double data[] = {17.2, 18.1, 16.5, 18.3, 12.6};
  printf("%.6f\n", gsl_stats_mean(data, 1, 5));
  gsl_vector* vector = gsl_vector_alloc(3);
  for (int i = 0; i < 3; i++) gsl_vector_set(vector, i, 1.23 + i);
  printf("%.2f\n", gsl_vector_get(vector, 2));
  gsl_vector_free(vector);
  gsl_integration_workspace* workspace = gsl_integration_workspace_alloc(1000);
  gsl_function function = {integrand, NULL};
  double result, error;
  int status = gsl_integration_qags(&function, 0, 1, 0, 1e-7, 1000, workspace, &result, &error);
  printf("%d %.12f %zu\n", status, result, workspace->size);
  gsl_integration_workspace_free(workspace);
}
