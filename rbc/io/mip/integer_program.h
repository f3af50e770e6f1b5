/* A pure integer program as an MPS or LP file states it, and the catalogue that it amounts to. */
#ifndef RBC_IO_MIP_INTEGER_PROGRAM_H
#define RBC_IO_MIP_INTEGER_PROGRAM_H

#include "rbc/base/names.h"
#include "rbc/model/catalog.h"

typedef struct {
    rbc_number lower, upper;
    bool has_lower, has_upper;
} rbc_interval;

typedef struct {
    rbc_interval bounds;
    rbc_number cost;
    size_t end; /* of its terms, which start where the variable before it ends */
    int64_t line;
} rbc_variable;

typedef struct {
    int32_t row;
    rbc_number coefficient;
} rbc_term;

/* All zeros but for `constant` is an empty program. */
typedef struct {
    rbc_names variable_names, row_names;
    rbc_variable *variables;
    rbc_interval *rows;
    rbc_term *terms;
    rbc_number constant;
    bool maximizing;
} rbc_integer_program;

void rbc_integer_program_clear(rbc_integer_program *program);

/* Each side of a row becomes a resource, and the right-hand sides the catalogue's one demand. A
 * variable that pays to be large is counted down from its upper bound, which makes it a price. */
rbc_status rbc_integer_program_to_catalog(const rbc_integer_program *program, const char *file,
                                          rbc_catalog **out, rbc_error *err);

#endif
