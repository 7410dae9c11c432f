#include <glpk.h>
#include <stdio.h>

int main(void) {
  int rows[] = {0, 1, 1, 2, 2}, columns[] = {0, 1, 2, 1, 2};
  double values[] = {0, 1, 1, 10, 4};
  glp_term_out(GLP_OFF);
  glp_prob* problem = glp_create_prob();
  glp_set_prob_name(problem, "sample");
  glp_set_obj_dir(problem, GLP_MAX);
  glp_add_rows(problem, 2);
  glp_set_row_bnds(problem, 1, GLP_UP, 0, 100);
  glp_set_row_bnds(problem, 2, GLP_UP, 0, 600);
  glp_add_cols(problem, 2);
  for (int column = 1; column <= 2; column++) {
    glp_set_col_bnds(problem, column, GLP_LO, 0, 0);
    glp_set_obj_coef(problem, column, 14 - 4 * column);
  }
  glp_load_matrix(problem, 4, rows, columns, values);
  glp_simplex(problem, NULL);
  printf("%s %.3f %.3f\n", glp_get_prob_name(problem), glp_get_obj_val(problem), glp_get_col_prim(problem, 1));
  glp_delete_prob(problem);
}
