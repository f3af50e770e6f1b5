#include "engine/cli/support/curve_table.h"

#include "engine/cli/support/report.h"
#include "engine/cli/support/score_table.h"

static cli_column budget_column(const rbc_curve_plan *plan)
{
    return (cli_column){plan->is_timed ? "time" : "steps", NULL};
}

/* The cell after the last stands for `exact`. */
static void add_search(cli_table *table, const cli_curve_report *report, int cell)
{
    const rbc_curve_plan *plan = report->plan;
    if (cell == report->curve->cell_count) {
        cli_table_text(table, "exact");
        cli_table_integer(table, 0);
        cli_table_number(table, NULL);
        return;
    }
    char budget[32];
    snprintf(budget, sizeof budget, plan->is_timed ? "%.15g" : "%.0f",
             plan->budgets[cell % plan->budget_count]);
    cli_table_text(table, report->method);
    cli_table_integer(table, report->curve->sizes[cell / plan->budget_count]);
    cli_table_number(table, budget);
}

void cli_print_scores(const cli_curve_report *report)
{
    const rbc_curve *curve = report->curve;
    const cli_column columns[] = {
        {"method", NULL},
        {"size", "cases"},
        budget_column(report->plan),
        {"demands", NULL},
        CLI_SCORE_COLUMNS,
        {"unproved", NULL},
        {"unconfirmed", NULL},
        {"gap", NULL},
        {"common_ratio", "common ratio"},
        {"common", "of"},
        {0},
    };
    cli_table table = {.columns = columns};
    for (int cell = 0; cell <= curve->cell_count; cell++) {
        bool is_exact = cell == curve->cell_count;
        const rbc_score *all = is_exact ? &curve->exact : &curve->cells[cell].all;
        const rbc_score *common = is_exact ? &curve->exact_common : &curve->cells[cell].common;
        add_search(&table, report, cell);
        cli_table_integer(&table, all->demands);
        cli_table_score(&table, all, report->format);
        cli_table_integer(&table, report->unproved);
        cli_table_integer(&table, report->unconfirmed);
        cli_table_gap(&table, rbc_mean_value(&all->gap), report->format);
        cli_table_ratio(&table, rbc_mean_value(&common->ratio), report->format);
        cli_table_integer(&table, common->demands);
    }
    cli_table_print(&table, report->format);
}

static void add_attempt(cli_table *table, const cli_curve_report *report,
                        const rbc_attempt *attempt, const rbc_reference *reference)
{
    const rbc_catalog *catalog = report->plan->catalog;
    bool is_answered = rbc_outcome_has_counts(attempt->outcome);
    cli_table_text(table, cli_outcome_name(attempt->outcome));
    cli_table_exact(table, is_answered,
                    rbc_catalog_price(catalog, is_answered ? attempt->cost : 0));
    cli_table_exact(table, true, rbc_catalog_price(catalog, reference->cost));
    cli_table_literal(table, reference->outcome == RBC_OPTIMAL ? "true" : "false");
    cli_table_ratio(table, rbc_attempt_ratio(attempt, reference->cost), report->format);
    cli_table_gap(table, rbc_attempt_gap(attempt, reference->cost), report->format);
    cli_table_seconds(table, attempt->seconds, report->format);
}

static void add_demands(cli_table *table, const cli_curve_report *report, int cell, int repeat)
{
    const rbc_curve *curve = report->curve;
    const rbc_demand_list *demands = report->plan->demands;
    bool is_exact = cell == curve->cell_count;
    for (size_t d = 0; d < demands->count; d++) {
        const rbc_reference *reference = &curve->references[d];
        if (!rbc_outcome_has_counts(reference->outcome))
            continue;
        size_t at = repeat * demands->count + d;
        add_search(table, report, cell);
        cli_table_integer(table, repeat + 1);
        cli_table_real(table, is_exact || report->plan->folds == 0 ? NAN : curve->folds[at] + 1.0,
                       0);
        cli_table_text(table, demands->items[d]->name);
        add_attempt(table, report, is_exact ? &reference->exact : &curve->cells[cell].attempts[at],
                    reference);
    }
}

void cli_print_attempts(const cli_curve_report *report)
{
    const cli_column columns[] = {
        {"method", NULL},
        {"size", "cases"},
        budget_column(report->plan),
        {"repeat", NULL},
        {"fold", NULL},
        {"demand", NULL},
        {"status", NULL},
        {"cost", NULL},
        {"optimum", NULL},
        {"proved", NULL},
        {"ratio", NULL},
        {"gap", NULL},
        {"seconds", NULL},
        {0},
    };
    cli_table table = {.columns = columns};
    for (int cell = 0; cell < report->curve->cell_count; cell++)
        for (int repeat = 0; repeat < report->plan->repeats; repeat++)
            add_demands(&table, report, cell, repeat);
    add_demands(&table, report, report->curve->cell_count, 0);
    cli_table_print(&table, report->format);
}
