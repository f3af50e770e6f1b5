#include "engine/experiments/curve.h"

enum { USUAL_STEPS = 100, MOST_COLUMNS = 2, LABEL_ROOM = 64, GREY = 6 };

typedef enum { RATIO, GAP, OPTIMAL, UNANSWERED, MEASURES } measure;
typedef enum { BY_SIZE, BY_BUDGET, BY_TIME } axis;
typedef enum { WITH_LIBRARY, NO_LIBRARY, SIDES } side;

typedef struct {
    const rbc_curve_plan *plan;
    const rbc_curve *curve;
    rbc_arena memory;
    rbc_plot_panel panels[1 + MEASURES * MOST_COLUMNS];
    int panel_count;
} drawing;

rbc_plot_point rbc_ratio_point(double x, const rbc_score *score)
{
    return (rbc_plot_point){x, rbc_mean_value(&score->ratio), rbc_score_margin(&score->ratio),
                            .least = 1};
}

rbc_plot_point rbc_percent_point(double x, const rbc_mean *share)
{
    return (rbc_plot_point){.x = x, .y = 100 * rbc_mean_value(share), .whole = 100};
}

static rbc_plot_point point_of(const rbc_curve_cell *cell, measure m, double x)
{
    if (m == RATIO)
        return rbc_ratio_point(x, &cell->common);
    const rbc_score *all = &cell->all;
    return rbc_percent_point(x, m == GAP       ? &all->gap
                                : m == OPTIMAL ? &all->optimal
                                               : &all->unanswered);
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

static const char *name_of(drawing *d, const rbc_curve_search *search, side s)
{
    const char *advice = d->plan->ranker.rank ? "with the ranker" : "with the library";
    const char *kind = s == WITH_LIBRARY ? advice : "no library";
    char *name = RBC_TAKE(&d->memory, char, LABEL_ROOM);
    if (!name || d->plan->search_count == 1)
        return kind;
    if (search->order == RBC_ORDER_CASES)
        snprintf(name, LABEL_ROOM, "%s, %s", search->method_name, kind);
    else
        snprintf(name, LABEL_ROOM, "%s %s, %s", search->method_name, search->order_name, kind);
    return name;
}

static rbc_plot_series series_of(drawing *d, axis a, measure m, int search, side s)
{
    const rbc_curve_plan *plan = d->plan;
    const rbc_curve *curve = d->curve;
    int count = a == BY_SIZE ? curve->size_count - 1 : plan->budget_count;
    rbc_plot_point *points = RBC_TAKE(&d->memory, rbc_plot_point, count + 1);
    for (int k = 0; points && k < count; k++) {
        int size = a == BY_SIZE ? k + 1 : curve->size_count - 1;
        const rbc_curve_cell *cell = rbc_curve_cell_at(
            plan, curve, search, s == NO_LIBRARY ? 0 : size, a == BY_SIZE ? usual_budget(plan) : k);
        double x = 1e3 * rbc_mean_value(&cell->all.seconds);
        if (a != BY_TIME)
            x = a == BY_SIZE ? (double)curve->sizes[size] : plan->budgets[k];
        points[k] = point_of(cell, m, x);
    }
    int colour = plan->search_count > 1 ? search : (int)s;
    return (rbc_plot_series){name_of(d, &plan->searches[search], s), colour,
                             s == NO_LIBRARY ? RBC_PLOT_DASHED : RBC_PLOT_SOLID, points,
                             points ? count : 0};
}

static double highest_of(const rbc_plot_panel *panel)
{
    double highest = 0;
    for (const rbc_plot_series *series = panel->series; series < panel->series + panel->count;
         series++)
        for (int k = 0; k < series->count; k++)
            highest = fmax(highest, series->points[k].y);
    return highest;
}

static rbc_plot_series mark_proof(drawing *d, double height)
{
    rbc_plot_point *ends = RBC_TAKE(&d->memory, rbc_plot_point, 2);
    for (int k = 0; ends && k < 2; k++)
        ends[k] = (rbc_plot_point){1e3 * rbc_mean_value(&d->curve->exact.seconds), .y = k * height};
    return (rbc_plot_series){"exact, to a proof", GREY, RBC_PLOT_RULE, ends, ends ? 2 : 0};
}

static void name_axis(drawing *d, axis a, rbc_plot_panel *panel)
{
    const rbc_curve_plan *plan = d->plan;
    const char *const labels[] = {"cases in the library",
                                  plan->is_timed ? "time limit (s)" : "steps",
                                  "mean time for a demand (ms)"};
    char *title = RBC_TAKE(&d->memory, char, LABEL_ROOM);
    if (title && a == BY_SIZE)
        snprintf(title, LABEL_ROOM, "at %.15g %s", plan->budgets[usual_budget(plan)],
                 plan->is_timed ? "s" : "steps");
    else if (title)
        snprintf(title, LABEL_ROOM, "at %lld cases",
                 (long long)d->curve->sizes[d->curve->size_count - 1]);
    panel->title = title;
    panel->x = (rbc_plot_axis){labels[a], true};
}

/* Only the panel of times is drawn even if all in it is 0. */
static void add_panel(drawing *d, axis a, measure m, const char *label)
{
    const rbc_curve_plan *plan = d->plan;
    rbc_plot_series *series = RBC_TAKE(&d->memory, rbc_plot_series, SIDES * plan->search_count + 1);
    rbc_plot_panel panel = {.y = {label, false}, .series = series};
    for (int search = 0; series && search < plan->search_count; search++) {
        if (d->curve->size_count > 1)
            series[panel.count++] = series_of(d, a, m, search, WITH_LIBRARY);
        if (rbc_curve_cell_at(plan, d->curve, search, 0, 0)->attempts)
            series[panel.count++] = series_of(d, a, m, search, NO_LIBRARY);
    }
    double highest = highest_of(&panel);
    if (series && a == BY_TIME)
        series[panel.count++] = mark_proof(d, highest > 0 ? highest : 1);
    name_axis(d, a, &panel);
    if (highest > 0 || a == BY_TIME)
        d->panels[d->panel_count++] = panel;
}

bool rbc_curve_plot(const rbc_curve_plan *plan, const rbc_curve *curve, const char *title,
                    FILE *svg)
{
    drawing d = {plan, curve, .panel_count = 0};
    bool all_answer = curve->exact_common.demands == curve->exact.demands;
    char ratio[LABEL_ROOM] = "cost / optimum (mean, 95% interval)";
    if (!all_answer)
        snprintf(ratio, sizeof ratio, "cost / optimum, on the %lld that all answer",
                 (long long)curve->exact_common.demands);
    const char *labels[MEASURES] = {ratio, "gap, with no answer as 100 (%)", "solved optimally (%)",
                                    "no answer (%)"};
    add_panel(&d, BY_TIME, GAP, all_answer ? "gap to the optimum (%)" : labels[GAP]);
    bool by_size = curve->size_count > 2, by_budget = plan->budget_count > 1 || !by_size;
    for (measure m = 0; m < MEASURES; m++) {
        if (m == GAP && all_answer) /* the ratio says the same */
            continue;
        if (by_size)
            add_panel(&d, BY_SIZE, m, labels[m]);
        if (by_budget)
            add_panel(&d, BY_BUDGET, m, labels[m]);
    }
    int columns = d.panel_count > 1 && d.panel_count != 3 ? MOST_COLUMNS : 0;
    bool has_memory = !d.memory.failed;
    if (has_memory)
        rbc_plot_write(&(rbc_plot){title, d.panels, d.panel_count, columns}, svg);
    rbc_arena_clear(&d.memory);
    return has_memory;
}
