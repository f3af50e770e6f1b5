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

/* As rbc_write_money(). */
void rbc_add_result_money(rbc_report *report, const rbc_result *result, bool present,
                          rbc_number money);

#endif
