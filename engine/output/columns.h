/* What the tables of an answer share. */
#ifndef RBC_ENGINE_OUTPUT_COLUMNS_H
#define RBC_ENGINE_OUTPUT_COLUMNS_H

#include "engine/output/output.h"

/* clang-format off */
#define TEXT(name) {name, .type = RBC_REPORT_TEXT}
#define COUNT(name) {name, .type = RBC_REPORT_INTEGER}
#define EXACT(name) {name, .type = RBC_REPORT_EXACT}
#define MONEY(name) {name, .type = RBC_REPORT_EXACT, .is_money = true}
#define ROW_CLASS {"class", .type = RBC_REPORT_TEXT, .audience = RBC_ROW_CLASS}
#define DEMAND {"demand", .type = RBC_REPORT_TEXT, .audience = RBC_FOR_PROGRAMS}
/* clang-format on */

/* False on overflow. */
static inline bool rbc_in_money(const rbc_result *result, rbc_wide scaled, rbc_number *out)
{
    return rbc_number_multiply(rbc_number_whole(scaled), result->price_unit, out);
}

/* Leaves the cell empty on overflow. */
static inline bool rbc_add_money(rbc_report *report, const rbc_result *result, rbc_wide scaled)
{
    rbc_number money = rbc_number_whole(0);
    bool fits = rbc_in_money(result, scaled, &money);
    rbc_report_add_exact(report, fits, money);
    return fits;
}

#endif
