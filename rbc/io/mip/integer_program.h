/* A mixed-integer linear program as an MPS or LP file states it. */
#ifndef RBC_IO_MIP_INTEGER_PROGRAM_H
#define RBC_IO_MIP_INTEGER_PROGRAM_H

#include "rbc/base/names.h"
#include "rbc/base/number.h"

typedef struct {
    rbc_number lower, upper;
    bool has_lower, has_upper;
} rbc_interval;

typedef struct {
    rbc_interval bounds;
    rbc_number cost;
    rbc_number gap;    /* above 0: it is 0, or at least this far from 0 */
    size_t start, end; /* of its terms, once they are sorted */
    int64_t line;      /* that first names it */
    bool integer;
    bool semi;                     /* it may be 0 whatever its bounds, until they become a `gap` */
    bool is_substituted;           /* and so no component */
    bool binary;                   /* listed as such in an LP file */
    bool lower_given, upper_given; /* by an MPS file, whose defaults depend on it */
} rbc_variable;

typedef struct {
    int32_t row, variable;
    rbc_number coefficient;
} rbc_term;

typedef struct {
    rbc_names variable_names, row_names;
    rbc_variable *variables;
    rbc_interval *rows;
    rbc_term *terms;
    size_t term_count, variable_room, row_room, term_room;
    int32_t recent; /* the variable that was last found by name */
    rbc_number constant;
    bool maximizing;
    bool relies_on_sides; /* it was changed in a way that holds only for these rows and bounds */
    int32_t culprit;      /* the variable that a failure is about, or -1 */
} rbc_integer_program;

static inline rbc_integer_program rbc_integer_program_empty(void)
{
    return (rbc_integer_program){.constant = {0, 1}, .culprit = -1};
}

void rbc_integer_program_clear(rbc_integer_program *program);

/* The variable of that name, or -1. */
int32_t rbc_integer_program_find(rbc_integer_program *program, const char *name);
/* Finds the variable, or adds it as continuous and not negative. */
rbc_status rbc_integer_program_variable(rbc_integer_program *program, const char *name,
                                        int64_t line, int32_t *index, rbc_error *err);
/* Adds a row with no sides. */
rbc_status rbc_integer_program_add_row(rbc_integer_program *program, const char *name,
                                       rbc_error *err);
/* The terms of one row and variable add up. */
rbc_status rbc_integer_program_add_term(rbc_integer_program *program, rbc_term term,
                                        rbc_error *err);

/* Leaves each variable's terms side by side, by rising row, one a row and none zero. */
rbc_status rbc_integer_program_sort(rbc_integer_program *program, rbc_error *err);

/* Makes variable `j` the culprit, and sets "variable 'NAME' COMPLAINT". Returns RBC_ERR_INPUT. */
rbc_status rbc_integer_program_refuse(rbc_integer_program *program, int32_t j,
                                      const char *complaint, rbc_error *err);

static inline bool rbc_interval_is_point(const rbc_interval *interval)
{
    return interval->has_lower && interval->has_upper &&
           rbc_number_compare(interval->lower, interval->upper) == 0;
}

/* Whether the objective improves towards a side on which variable `j` has no bound. */
bool rbc_improves_without_bound(const rbc_integer_program *program, int32_t j);

/* Widens it to whole numbers. */
void rbc_interval_round_out(rbc_interval *interval);

/* Narrows it to whole numbers. */
void rbc_interval_round(rbc_interval *interval);

#endif
