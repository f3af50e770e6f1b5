#include "engine/questions/implied_prices.h"

#include "engine/local.h"

enum { MOST_PLACES = 500 }; /* the elimination is dense */

static bool is_linear(const rbc_model *model)
{
    bool is_linear = !model->rules && !model->scales && model->max_kinds == RBC_UNLIMITED;
    for (int32_t j = 0; is_linear && j < model->components; j++)
        is_linear = rbc_is_divisible(model, j) || model->max[j] == model->min[j];
    return is_linear;
}

static bool is_between_bounds(const rbc_model *model, const rbc_answer *answer, int32_t j)
{
    return (answer->amounts && answer->amounts[j]) ||
           (answer->counts[j] > model->min[j] && answer->counts[j] < model->max[j]);
}

/* Makes `line` 0 at the pivot of `by`, whose other pivots are 0. */
static void eliminate(const rbc_implied_prices *prices, mpq_t *line, mpq_t *by, int32_t pivot)
{
    RBC_LOCAL_FRACTION(term);
    for (int32_t c = 0; mpq_sgn(line[pivot]) != 0 && c < prices->width; c++) {
        if (c != pivot && mpq_sgn(by[c]) != 0) {
            mpq_mul(term, line[pivot], by[c]);
            mpq_sub(line[c], line[c], term);
        }
    }
    mpq_set_ui(line[pivot], 0, 1);
}

/* Leaves in the spare line what the others do not span of the component, at that price. Returns the
 * first place at which that is not 0, or that of the price. */
static int32_t reduce(rbc_implied_prices *prices, int32_t j, rbc_wide price, mpq_t **spare)
{
    const rbc_model *model = prices->model;
    int32_t last = prices->width - 1, first = 0;
    mpq_t *line = *spare = prices->cells + (size_t)prices->rank * prices->width;
    for (int32_t c = 0; c <= last; c++)
        rbc_mpq_set_number(line[c], rbc_number_whole(c == last ? price : 0));
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (prices->place[model->resource[e]] >= 0)
            rbc_mpq_set_number(line[prices->place[model->resource[e]]],
                               rbc_number_whole(model->amount[e]));
    for (int32_t c = 0; c < last; c++)
        if (prices->lines[c])
            eliminate(prices, line, prices->lines[c], c);
    while (first < last && mpq_sgn(line[first]) == 0)
        first++;
    return first;
}

static void add_component(rbc_implied_prices *prices, int32_t j)
{
    mpq_t *line;
    int32_t pivot = reduce(prices, j, prices->model->price[j], &line), last = prices->width - 1;
    if (pivot == last)
        return;
    for (int32_t c = last; c >= pivot; c--)
        mpq_div(line[c], line[c], line[pivot]);
    for (int32_t c = 0; c < last; c++)
        if (prices->lines[c])
            eliminate(prices, prices->lines[c], line, pivot);
    prices->lines[pivot] = line;
    prices->rank++;
}

void rbc_implied_prices_init(rbc_implied_prices *prices, rbc_arena *arena, const rbc_model *model,
                             const rbc_answer *optimum, const bool *reached,
                             const rbc_limits *limits)
{
    *prices = (rbc_implied_prices){.place = RBC_TAKE(arena, int32_t, model->resources)};
    for (int32_t row = 0; prices->place && row < model->resources; row++)
        prices->place[row] = reached[row] ? prices->width++ : -1;
    if (!is_linear(model) || prices->width++ > MOST_PLACES)
        return;
    size_t cells = (size_t)prices->width * prices->width;
    prices->lines = RBC_TAKE_ZEROS(arena, mpq_t *, prices->width);
    prices->cells = RBC_TAKE(arena, mpq_t, cells);
    if (arena->failed)
        return;
    for (; prices->cell_count < cells; prices->cell_count++)
        mpq_init(prices->cells[prices->cell_count]);
    prices->model = model;
    for (int32_t j = 0; j < model->components; j++)
        if (is_between_bounds(model, optimum, j) && !rbc_limits_reached(limits))
            add_component(prices, j);
}

void rbc_implied_prices_clear(rbc_implied_prices *prices)
{
    for (size_t k = 0; k < prices->cell_count; k++)
        mpq_clear(prices->cells[k]);
    *prices = (rbc_implied_prices){0};
}

bool rbc_implied_price(rbc_implied_prices *prices, int32_t component, mpq_t worth)
{
    mpq_t *line;
    if (!prices->model || reduce(prices, component, 0, &line) < prices->width - 1)
        return false;
    mpq_neg(worth, line[prices->width - 1]);
    return true;
}
