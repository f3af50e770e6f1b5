#include "engine/experiments/curve_plot.h"

enum { USUAL_STEPS = 100, MOST_COLUMNS = 2, LABEL_ROOM = 64 };

typedef enum { RATIO, GAP, OPTIMAL, UNANSWERED, MEASURES } measure;
typedef enum { WITH_LIBRARY, NO_LIBRARY, SEARCHES } search;

/* The panels over one axis. */
typedef struct {
    char title[LABEL_ROOM];
    rbc_plot_axis x;
    int count;
    rbc_plot_point points[MEASURES][SEARCHES][RBC_CURVE_ROOM];
    rbc_plot_series series[MEASURES][SEARCHES];
} column;

rbc_plot_point rbc_ratio_point(double x, const rbc_score *score)
{
    return (rbc_plot_point){x, rbc_mean_value(&score->ratio), rbc_score_margin(&score->ratio),
                            .least = 1};
}

rbc_plot_point rbc_percent_point(double x, const rbc_mean *share)
{
    return (rbc_plot_point){.x = x, .y = 100 * rbc_mean_value(share), .whole = 100};
}

static void add_points(column *c, double x, const rbc_curve_cell *with,
                       const rbc_curve_cell *without)
{
    for (search s = 0; s < SEARCHES; s++) {
        const rbc_curve_cell *cell = s == WITH_LIBRARY ? with : without;
        c->points[RATIO][s][c->count] = rbc_ratio_point(x, &cell->common);
        c->points[GAP][s][c->count] = rbc_percent_point(x, &cell->all.gap);
        c->points[OPTIMAL][s][c->count] = rbc_percent_point(x, &cell->all.optimal);
        c->points[UNANSWERED][s][c->count] = rbc_percent_point(x, &cell->all.unanswered);
    }
    c->count++;
}

/* The default of `rbc solve` or the next above it, or else the middle one of the times. */
static int usual_budget(const rbc_curve_plan *plan)
{
    if (plan->is_timed)
        return plan->budget_count / 2;
    int usual = 0;
    while (usual + 1 < plan->budget_count && plan->budgets[usual] < USUAL_STEPS)
        usual++;
    return usual;
}

static void fill_by_size(column *c, const rbc_curve_plan *plan, const rbc_curve *curve)
{
    int usual = usual_budget(plan);
    snprintf(c->title, sizeof c->title, "at %.15g %s", plan->budgets[usual],
             plan->is_timed ? "s" : "steps");
    c->x = (rbc_plot_axis){"cases in the library", true};
    for (int k = 1; k < curve->size_count; k++)
        add_points(c, (double)curve->sizes[k], &curve->cells[k * plan->budget_count + usual],
                   &curve->cells[usual]);
}

static void fill_by_budget(column *c, const rbc_curve_plan *plan, const rbc_curve *curve)
{
    int largest = curve->size_count - 1;
    snprintf(c->title, sizeof c->title, "at %lld cases", (long long)curve->sizes[largest]);
    c->x = (rbc_plot_axis){plan->is_timed ? "time limit (s)" : "steps", true};
    for (int k = 0; k < plan->budget_count; k++)
        add_points(c, plan->budgets[k], &curve->cells[largest * plan->budget_count + k],
                   &curve->cells[k]);
}

static bool has_point_above_zero(const column *c, measure m)
{
    for (search s = 0; s < SEARCHES; s++)
        for (int i = 0; i < c->count; i++)
            if (c->points[m][s][i].y > 0)
                return true;
    return false;
}

/* Where the ratio covers every demand, the gap says the same. */
static bool is_shown(const column *c, measure m, const rbc_curve *curve)
{
    if (m == GAP && curve->exact_common.demands == curve->exact.demands)
        return false;
    return has_point_above_zero(c, m);
}

static rbc_plot_panel panel_of(column *c, measure m, const char *label, bool has_library)
{
    rbc_plot_series *series = c->series[m];
    series[WITH_LIBRARY] = (rbc_plot_series){"with the library", WITH_LIBRARY, RBC_PLOT_SOLID,
                                             c->points[m][WITH_LIBRARY], c->count};
    series[NO_LIBRARY] = (rbc_plot_series){"no library", NO_LIBRARY, RBC_PLOT_DASHED,
                                           c->points[m][NO_LIBRARY], c->count};
    search first = has_library ? WITH_LIBRARY : NO_LIBRARY;
    return (rbc_plot_panel){c->title, c->x, {label, false}, series + first, SEARCHES - first};
}

void rbc_curve_plot(const rbc_curve_plan *plan, const rbc_curve *curve, const char *title,
                    FILE *svg)
{
    column columns[MOST_COLUMNS] = {0};
    int column_count = 0, panel_count = 0;
    if (curve->size_count > 2)
        fill_by_size(&columns[column_count++], plan, curve);
    if (plan->budget_count > 1 || column_count == 0)
        fill_by_budget(&columns[column_count++], plan, curve);

    char ratio[LABEL_ROOM] = "cost / optimum (mean, 95% interval)";
    if (curve->exact_common.demands < curve->exact.demands)
        snprintf(ratio, sizeof ratio, "cost / optimum, on the %lld that all answer",
                 (long long)curve->exact_common.demands);
    const char *labels[MEASURES] = {ratio, "gap, with no answer as 100 (%)", "solved optimally (%)",
                                    "no answer (%)"};
    rbc_plot_panel panels[MEASURES * MOST_COLUMNS];
    for (measure m = 0; m < MEASURES; m++)
        for (column *c = columns; c < columns + column_count; c++)
            if (is_shown(c, m, curve))
                panels[panel_count++] = panel_of(c, m, labels[m], curve->size_count > 1);
    rbc_plot_write(&(rbc_plot){title, panels, panel_count, panel_count > 1 ? MOST_COLUMNS : 1},
                   svg);
}
