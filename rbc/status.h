/* The few types that librbc's callers share with every layer. Include <rbc.h>, not this. */
#ifndef RBC_STATUS_H
#define RBC_STATUS_H

/** Whether a call worked. "Infeasible" and "out of time" are outcomes, not failures. */
typedef enum {
    RBC_OK,
    RBC_ERR_INPUT,    /**< a malformed file, name or option */
    RBC_ERR_RANGE,    /**< a number or size beyond the documented limits */
    RBC_ERR_MEMORY,   /**< no memory */
    RBC_ERR_IO,       /**< a file could not be read or written */
    RBC_ERR_INTERNAL, /**< a self-check failed: a bug in rbc */
    RBC_STOPPED       /**< a callback ended work of many steps */
} rbc_status;

/** What is known about a demand. */
typedef enum {
    RBC_OPTIMAL,    /**< a configuration, proved cheapest */
    RBC_FEASIBLE,   /**< a valid configuration, not proved cheapest */
    RBC_INFEASIBLE, /**< proved to have no configuration */
    RBC_UNKNOWN,    /**< a limit came before a configuration or a proof */
    RBC_UNBOUNDED,  /**< the resource to maximize, or a model's objective, has no limit */
    RBC_SHORT,      /**< with "allow-short": a configuration that meets only part of the demand */
    RBC_BAD_DEMAND  /**< with "keep-going": a demand of a batch could not be read or posed */
} rbc_outcome;

/** GLPK's second opinion on a result. */
typedef enum {
    RBC_VERDICT_NONE,         /**< it was not asked */
    RBC_VERDICT_INCONCLUSIVE, /**< it neither confirmed the result nor disproved it */
    RBC_VERDICT_AGREES,       /**< it proved the same cost, or that there is no configuration */
    RBC_VERDICT_REFUTES       /**< it found a valid configuration that the result rules out */
} rbc_verdict;

/** Says why a call failed. It belongs to the caller, who may pass NULL instead. */
typedef struct {
    char message[512];
} rbc_error;

#endif
