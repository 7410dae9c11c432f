import lp

lp.glp_term_out(lp.GLP_OFF)
problem = lp.glp_create_prob()
lp.glp_set_prob_name(problem, "sample")
lp.glp_set_obj_dir(problem, lp.GLP_MAX)
lp.glp_add_rows(problem, 2)
lp.glp_set_row_bnds(problem, 1, lp.GLP_UP, 0, 100)
lp.glp_set_row_bnds(problem, 2, lp.GLP_UP, 0, 600)
lp.glp_add_cols(problem, 2)
for column in (1, 2):
    lp.glp_set_col_bnds(problem, column, lp.GLP_LO, 0, 0)
    lp.glp_set_obj_coef(problem, column, 14 - 4 * column)
lp.glp_load_matrix(problem, 4, [0, 1, 1, 2, 2], [0, 1, 2, 1, 2], [0, 1, 1, 10, 4])
lp.glp_simplex(problem, None)
print(lp.glp_get_prob_name(problem), f"{lp.glp_get_obj_val(problem):.3f} {lp.glp_get_col_prim(problem, 1):.3f}")
lp.glp_delete_prob(problem)
