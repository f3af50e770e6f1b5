/* GLPK's dual simplex, for the search to use where a dense tableau would be too large. */
#ifndef RBC_ENGINE_GLPK_SPARSE_LP_H
#define RBC_ENGINE_GLPK_SPARSE_LP_H

/* For rbc_task's `sparse`. */
extern const struct rbc_sparse_solver rbc_glpk_sparse_solver;

#endif
