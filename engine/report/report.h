/* The one table of results. The public API hands it out, and print.h writes it in any format. */
#ifndef RBC_ENGINE_REPORT_REPORT_H
#define RBC_ENGINE_REPORT_REPORT_H

#include "engine/local.h"
#include "engine/rbc.h"
#include "rbc/base/array.h"

/* Where a column is printed. People are never shown one whose cells are all empty. */
typedef enum {
    RBC_FOR_ALL,
    RBC_FOR_PEOPLE,
    RBC_FOR_PROGRAMS,
    RBC_UNLESS_ZERO,
    RBC_ROW_CLASS /* nowhere: in HTML, its cell is the class of the row */
} rbc_audience;

typedef struct {
    const char *name;
    const char *title; /* for people; NULL uses the name */
    rbc_report_type type;
    rbc_audience audience;
    int decimals;       /* of a real; 0 gives up to 15 digits */
    int shown_decimals; /* for people, if that differs */
    bool is_share;      /* people see a real as a percentage */
    bool is_money;      /* in HTML, its cells all get the same number of decimals */
} rbc_report_heading;

typedef struct {
    size_t start;  /* of its text in the pool; SIZE_MAX if it has none */
    double number; /* NaN if it has none */
} rbc_report_cell;

/* Starts as RBC_REPORT_OF(a static array). Cells are added from left to right, row after row. Lack
 * of memory shows at the end. */
struct rbc_report {
    const rbc_report_heading *columns;
    size_t width;
    bool is_record;       /* it has one row, which people see as a line for each column */
    bool is_continuation; /* its rows follow those of another, so CSV has no heading */
    /* Prints rows that are no plain table, in one of RBC_ROW_FORMATS; or NULL. */
    void (*print)(const rbc_report *report, int format, rbc_text *out);
    rbc_text footnote; /* whole lines that people see below it */

    rbc_report_cell *cells;
    size_t count, room;
    rbc_text pool;
    void *owned; /* freed with it, such as columns that are not static */
};

#define RBC_REPORT_OF(headings) ((rbc_report){.columns = (headings), .width = RBC_COUNT(headings)})
#define RBC_RECORD_OF(headings) \
    ((rbc_report){.columns = (headings), .width = RBC_COUNT(headings), .is_record = true})

void rbc_report_add_text(rbc_report *report, const char *text); /* NULL: empty, in any column */
void rbc_report_add_integer(rbc_report *report, int64_t value);
void rbc_report_add_real(rbc_report *report, double value); /* NaN is empty */
void rbc_report_add_exact(rbc_report *report, bool present, rbc_number number);
void rbc_report_add_boolean(rbc_report *report, bool value);
/* An exact number that is text already, and a double close to it. */
void rbc_report_add_value(rbc_report *report, const char *text, double value);
/* Adds the text that was built there, and clears it. */
void rbc_report_take_text(rbc_report *report, rbc_text *text);
/* Adds the rows of another with the same columns. */
void rbc_report_append(rbc_report *report, const rbc_report *rows);

static inline rbc_report_cell rbc_report_at(const rbc_report *report, size_t row, size_t column)
{
    return report->cells[row * report->width + column];
}

/* NULL if it has none. */
static inline const char *rbc_report_cell_text(const rbc_report *report, rbc_report_cell cell)
{
    return cell.start == SIZE_MAX ? NULL : report->pool.bytes + cell.start;
}

/* Moves the report to the heap, unless that fails or `out` is NULL. It is cleared in any case. */
rbc_status rbc_report_finish(rbc_report *report, rbc_report **out, rbc_error *err);
void rbc_report_clear(rbc_report *report); /* leaves all zeros, which is safe to clear again */

const char *rbc_outcome_name(rbc_outcome outcome);

#endif
