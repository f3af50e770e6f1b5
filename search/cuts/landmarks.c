/* A set weighs what the LP's point has of it. The lightest way to cut off each row is found from
 * the sources down, and the lightest way to make the demand depend on each row from the demand up.
 * Both count a column twice if two paths lead to it. */
#include "search/cuts/landmarks.h"

enum { MOST_PASSES = 12, NONE = -1 };

#define MOST_WEIGHT 0.95
#define LEAST_WEIGHT 1e-6 /* of a column, so that the smaller of two sets wins */

typedef struct {
    double own;     /* the weight of all its providers */
    double inside;  /* of the lightest set that cuts it off */
    double outside; /* of the lightest that makes the demand depend on it */
    /* The demand then depends on it through this column and that row, or directly. */
    int32_t consumer, served;
    int32_t providers;
} row_state;

typedef struct {
    rbc_search *search;
    const rbc_supply *supply;
    const rbc_problem *problem;
    row_state *rows;
    double *weight;   /* per column: of the lightest set that cuts it off */
    int32_t *through; /* per column: the row that this set cuts off, or NONE for the column alone */

    rbc_nonzero *set;
    int count;
    int32_t *column_seen, *row_seen, stamp;
    int32_t *pending; /* rows or columns */
    int32_t *left;    /* per row: providers that are not cut off */
} finder;

static bool is_provider(const finder *f, rbc_row row, int e)
{
    return row.entry[e] > 0 && rbc_supply_is_movable(f->supply, row.column[e]);
}

/* Whether column j, with that entry, cannot be used unless row i gets some more. */
static bool depends_on(const finder *f, int32_t j, int32_t i, double entry)
{
    double need = f->supply->need[i];
    if (entry >= 0 || need >= 0)
        return entry < 0;
    return j >= f->problem->levels && need > entry * (1 - 2 * RBC_ROUNDING);
}

static double weigh_row(const finder *f, int i)
{
    rbc_row row = f->problem->sparse[i];
    double sum = 0;
    for (int e = 0; e < row.length; e++)
        sum += is_provider(f, row, e) ? f->weight[row.column[e]] : 0;
    return sum;
}

static void start(finder *f)
{
    for (int j = 0; j < f->problem->columns; j++) {
        f->weight[j] = j < f->problem->levels ? 1 : rbc_min(f->supply->above[j] + LEAST_WEIGHT, 1);
        f->through[j] = NONE;
    }
    for (int i = 0; i < f->problem->constraints; i++) {
        rbc_row row = f->problem->sparse[i];
        f->rows[i] = (row_state){
            weigh_row(f, i), INFINITY, f->supply->need[i] > 0 ? 0 : MOST_WEIGHT, NONE, NONE, 0};
        for (int e = 0; e < row.length; e++)
            f->rows[i].providers += is_provider(f, row, e);
    }
}

/* These two return whether they found anything lighter. Rows come in the order in which the demand
 * reaches them, so few passes are needed. */
static bool weigh_insides(finder *f)
{
    bool changed = false;
    for (int i = f->problem->constraints - 1; i >= 0; i--) {
        double inside = weigh_row(f, i);
        if (inside == f->rows[i].inside)
            continue;
        f->rows[i].inside = inside;
        rbc_row row = f->problem->sparse[i];
        for (int e = 0; inside < MOST_WEIGHT && e < row.length; e++) {
            int32_t j = row.column[e];
            if (inside < f->weight[j] && depends_on(f, j, i, row.entry[e])) {
                f->weight[j] = inside;
                f->through[j] = i;
                changed = true;
            }
        }
    }
    return changed;
}

static bool weigh_outsides(finder *f)
{
    const rbc_supply *supply = f->supply;
    bool changed = false;
    for (int i = 0; i < f->problem->constraints; i++) {
        rbc_row row = f->problem->sparse[i];
        for (int e = 0; f->rows[i].outside < MOST_WEIGHT && e < row.length; e++) {
            int32_t j = row.column[e];
            if (!is_provider(f, row, e) || supply->above[j] == 0)
                continue;
            double outside = f->rows[i].outside + f->rows[i].inside - f->weight[j] + LEAST_WEIGHT;
            for (int32_t k = supply->first[j]; k < supply->first[j + 1]; k++) {
                rbc_nonzero input = supply->entries[k];
                row_state *state = &f->rows[input.index];
                if (outside < state->outside && depends_on(f, j, input.index, input.value)) {
                    state->outside = outside;
                    state->consumer = j;
                    state->served = i;
                    changed = true;
                }
            }
        }
    }
    return changed;
}

static void include(finder *f, int32_t j)
{
    f->column_seen[j] = f->stamp;
    f->set[f->count++] = (rbc_nonzero){1, j};
}

/* The providers of row `last`, and what cuts off every other way to the demand. */
static void draw_set(finder *f, int32_t last)
{
    f->stamp++;
    f->count = 0;
    int rows = 0;
    for (int32_t i = last; i != NONE && f->row_seen[i] != f->stamp; i = f->rows[i].served) {
        f->row_seen[i] = f->stamp;
        f->pending[rows++] = i;
        if (f->rows[i].consumer != NONE)
            f->column_seen[f->rows[i].consumer] = f->stamp;
    }
    for (int k = 0; k < rows; k++) {
        rbc_row row = f->problem->sparse[f->pending[k]];
        for (int e = 0; e < row.length; e++) {
            int32_t j = row.column[e], through = f->through[j];
            if (!is_provider(f, row, e) || f->column_seen[j] == f->stamp)
                continue;
            if (k == 0 || through == NONE) {
                include(f, j);
            } else if (f->row_seen[through] != f->stamp) {
                f->row_seen[through] = f->stamp;
                f->pending[rows++] = through;
            }
        }
        f->search->work += 4 + 3 * row.length;
    }
}

/* Appends the columns that are cut off with row i to the `count` that are pending. */
static int cut_off_consumers(finder *f, int32_t i, int count)
{
    rbc_row row = f->problem->sparse[i];
    for (int e = 0; e < row.length; e++) {
        int32_t j = row.column[e];
        if (f->column_seen[j] != f->stamp && depends_on(f, j, i, row.entry[e])) {
            f->column_seen[j] = f->stamp;
            f->pending[count++] = j;
        }
    }
    f->search->work += 4 + 2 * row.length;
    return count;
}

static bool is_landmark(finder *f)
{
    const rbc_supply *supply = f->supply;
    f->stamp++;
    for (int k = 0; k < f->count; k++) {
        f->pending[k] = f->set[k].index;
        f->column_seen[f->pending[k]] = f->stamp;
        if (f->pending[k] < f->problem->levels)
            return false;
    }
    for (int k = 0, count = f->count; k < count; k++) {
        for (int32_t e = supply->first[f->pending[k]]; e < supply->first[f->pending[k] + 1]; e++) {
            int32_t i = supply->entries[e].index;
            if (f->row_seen[i] != f->stamp)
                f->left[i] = f->rows[i].providers;
            f->row_seen[i] = f->stamp;
            if (supply->entries[e].value <= 0 || --f->left[i] > 0)
                continue;
            if (supply->need[i] > 0)
                return true;
            count = cut_off_consumers(f, i, count);
        }
        f->search->work += 15;
    }
    return false;
}

void rbc_landmark_cuts(rbc_search *search, const rbc_supply *supply, rbc_cut_sink sink)
{
    const rbc_problem *problem = supply->node->problem;
    rbc_arena *scratch = &search->scratch;
    finder f = {search, supply, problem,
                .rows = RBC_TAKE(scratch, row_state, problem->constraints)};
    f.weight = RBC_TAKE(scratch, double, problem->columns);
    f.through = RBC_TAKE(scratch, int32_t, problem->columns);
    f.set = RBC_TAKE(scratch, rbc_nonzero, problem->columns);
    f.column_seen = RBC_TAKE_ZEROS(scratch, int32_t, problem->columns);
    f.row_seen = RBC_TAKE_ZEROS(scratch, int32_t, problem->constraints);
    f.pending = RBC_TAKE(scratch, int32_t, problem->columns + problem->constraints);
    f.left = RBC_TAKE(scratch, int32_t, problem->constraints);
    if (scratch->failed)
        return;
    start(&f);
    int passes = 3;
    for (int pass = 0; pass < MOST_PASSES && weigh_insides(&f); pass++)
        passes++;
    for (int pass = 0; pass < MOST_PASSES && weigh_outsides(&f); pass++)
        passes++;
    search->work += 3 * passes * problem->entries;
    for (int i = 0; i < problem->constraints && !rbc_search_halted(search); i++) {
        if (f.rows[i].outside + f.rows[i].own >= MOST_WEIGHT)
            continue;
        draw_set(&f, i);
        if (is_landmark(&f) && !rbc_supply_submit(search, supply, f.set, f.count, 1, sink))
            return;
    }
}
