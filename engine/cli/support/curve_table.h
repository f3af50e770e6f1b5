/* The two tables of `rbc curve`. Each ends with the rows of `exact`, which set the optima. */
#ifndef RBC_ENGINE_CLI_SUPPORT_CURVE_TABLE_H
#define RBC_ENGINE_CLI_SUPPORT_CURVE_TABLE_H

#include "engine/cli/support/cli.h"
#include "engine/experiments/curve.h"

typedef struct {
    const rbc_curve_plan *plan;
    const rbc_curve *curve;
    const char *method;
    cli_format format;
    int64_t unproved, unconfirmed; /* optima */
} cli_curve_report;

void cli_print_scores(const cli_curve_report *report);   /* a row for each size and budget */
void cli_print_attempts(const cli_curve_report *report); /* and for each repeat and demand */

#endif
