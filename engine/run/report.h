/* Fills in the tables that the public API hands out. */
#ifndef RBC_ENGINE_RUN_REPORT_H
#define RBC_ENGINE_RUN_REPORT_H

#include "engine/rbc.h"
#include "rbc/base/array.h"
#include "rbc/base/number.h"
#include "rbc/base/text.h"

typedef struct {
    const char *name;
    rbc_report_type type;
} rbc_report_heading;

/* Starts as RBC_REPORT_OF(a static array). Cells are added from left to right, row after row. Lack
 * of memory shows at the end. */
struct rbc_report {
    const rbc_report_heading *columns;
    size_t width;
    struct rbc_report_cell *cells;
    size_t count, room;
    rbc_text pool;
};

#define RBC_REPORT_OF(headings) ((rbc_report){.columns = (headings), .width = RBC_COUNT(headings)})

void rbc_report_add_text(rbc_report *report, const char *text); /* NULL: empty, in any column */
void rbc_report_add_integer(rbc_report *report, int64_t value);
void rbc_report_add_real(rbc_report *report, double value); /* NaN is empty */
void rbc_report_add_exact(rbc_report *report, bool present, rbc_number number);
void rbc_report_add_boolean(rbc_report *report, bool value);

/* Moves the report to the heap. It is discarded if that fails, or if `out` is NULL. */
rbc_status rbc_report_finish(rbc_report *report, rbc_report **out, rbc_error *err);

const char *rbc_outcome_name(rbc_outcome outcome);

#endif
