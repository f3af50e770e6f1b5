#include "rbc/model/editor.h"

#include "rbc/model/configuration.h"

bool rbc_editor_open(rbc_editor *editor, rbc_arena *arena, size_t columns, int32_t rows,
                     size_t entries)
{
    *editor = (rbc_editor){.start = RBC_TAKE_ZEROS(arena, int32_t, columns + 1),
                           .resource = RBC_TAKE(arena, int32_t, entries),
                           .amount = RBC_TAKE(arena, rbc_wide, entries),
                           .price = RBC_TAKE(arena, rbc_wide, columns),
                           .min = RBC_TAKE(arena, int64_t, columns),
                           .max = RBC_TAKE(arena, int64_t, columns),
                           .need = RBC_TAKE_ZEROS(arena, rbc_wide, rows),
                           .net = RBC_TAKE_ZEROS(arena, rbc_wide, rows),
                           .counts = RBC_TAKE_ZEROS(arena, int64_t, columns)};
    editor->model = (rbc_model){.resources = rows,
                                .start = editor->start,
                                .resource = editor->resource,
                                .amount = editor->amount,
                                .price = editor->price,
                                .min = editor->min,
                                .max = editor->max,
                                .max_kinds = RBC_UNLIMITED};
    return !arena->failed;
}

/* Adds to the newest column an amount that scales as the base's `entry` does. */
static void write_like(rbc_editor *editor, int32_t entry, int32_t row, rbc_wide amount)
{
    editor->scales[editor->start[editor->model.components]] = rbc_entry_scales(editor->base, entry);
    rbc_write_entry(editor, row, amount);
}

/* Fills in `limit_row` too: per row of the base, the row of its limit, or 0. */
static void label_rows(rbc_row_label *labels, const rbc_model *base, rbc_added_rows added,
                       int32_t *limit_row)
{
    int32_t row = 0;
    for (; row < base->resources; row++)
        labels[row] = rbc_label_of_row(base, row);
    for (int32_t i = 0; added.limits && i < added.limits->catalog->model.resources; i++) {
        if (rbc_demand_limits(added.limits, i)) {
            limit_row[i] = row;
            labels[row++] = (rbc_row_label){RBC_ROW_LIMIT, i};
        }
    }
    for (int32_t j = 0; added.counted && j < base->components; j++)
        if (added.counted[j])
            labels[row++] = (rbc_row_label){RBC_ROW_CUT, -1};
    if (added.counts_units)
        labels[row++] = (rbc_row_label){RBC_ROW_UNITS, -1};
    if (added.cut)
        labels[row++] = (rbc_row_label){RBC_ROW_CUT, -1};
    for (int32_t k = 0; k < added.row_count; k++)
        labels[row++] = added.rows[k].label;
}

static bool scales_in_ratio(const rbc_model *base, int32_t j, const rbc_ratio *ratio)
{
    for (int32_t e = base->start[j]; ratio && base->scales && e < base->start[j + 1]; e++)
        if (base->resource[e] == ratio->resource || base->resource[e] == ratio->per)
            return base->scales[e];
    return false;
}

static void copy_column(rbc_editor *editor, int32_t j, rbc_added_rows added,
                        const int32_t *limit_row, int32_t *counting_row)
{
    const rbc_model *base = editor->base;
    editor->rules[j] = base->rules ? base->rules[j] : (rbc_rules){.pack = 1};
    rbc_write_column(editor, base->price[j], base->min[j], base->max[j]);
    for (int32_t e = base->start[j]; e < base->start[j + 1]; e++)
        write_like(editor, e, base->resource[e], base->amount[e]);
    for (int32_t e = base->start[j]; e < base->start[j + 1]; e++)
        if (limit_row[base->resource[e]] > 0)
            write_like(editor, e, limit_row[base->resource[e]], -base->amount[e]);
    if (added.counted && added.counted[j])
        rbc_write_entry(editor, (*counting_row)++, 1);
    int32_t row =
        editor->model.resources - added.counts_units - (added.cut != NULL) - added.row_count;
    if (added.counts_units)
        rbc_write_entry(editor, row++, -1);
    if (added.cut)
        rbc_write_entry(editor, row++, added.cut[j]);
    for (int32_t k = 0; k < added.row_count; k++) {
        if (added.rows[k].amounts[j] != 0)
            editor->scales[editor->start[j + 1]] = scales_in_ratio(base, j, added.rows[k].ratio);
        rbc_write_entry(editor, row++, added.rows[k].amounts[j]);
    }
}

rbc_status rbc_editor_copy(rbc_editor *editor, rbc_arena *arena, const rbc_model *base,
                           rbc_added_rows added, rbc_error *err)
{
    size_t columns = (size_t)base->components + added.spare_columns;
    size_t own_entries = base->start[base->components];
    int32_t limits = added.limits ? added.limits->limit_count : 0;
    int32_t full_rows = added.counts_units + (added.cut != NULL) + added.row_count;
    int32_t counted = 0, counting_row = base->resources + limits;
    for (int32_t j = 0; added.counted && j < base->components; j++)
        counted += added.counted[j];
    int32_t rows = base->resources + limits + counted + full_rows;
    size_t entries =
        (limits > 0 ? 2 : 1) * own_entries + counted + full_rows * columns + added.spare_columns;
    rbc_row_label *labels = RBC_TAKE(arena, rbc_row_label, rows);
    int32_t *limit_row = RBC_TAKE_ZEROS(arena, int32_t, base->resources);
    rbc_rules *rules = RBC_TAKE(arena, rbc_rules, columns);
    bool *scales = RBC_TAKE_ZEROS(arena, bool, entries);
    if (!labels || !limit_row || !rules || !scales ||
        !rbc_editor_open(editor, arena, columns, rows, entries))
        return rbc_no_memory(err);
    editor->base = base;
    editor->rules = rules;
    editor->scales = scales;
    label_rows(labels, base, added, limit_row);
    for (int32_t j = 0; j < base->components; j++)
        copy_column(editor, j, added, limit_row, &counting_row);
    editor->model.labels = labels;
    editor->model.rules = base->rules ? rules : NULL;
    editor->model.scales = base->scales ? scales : NULL;
    editor->model.divisible = base->divisible;
    if (base->divisible && added.spare_columns > 0) {
        bool *divisible = RBC_TAKE_ZEROS(arena, bool, columns);
        if (!divisible)
            return rbc_no_memory(err);
        editor->model.divisible = memcpy(divisible, base->divisible, base->components);
    }
    editor->model.max_kinds = base->max_kinds;
    return RBC_OK;
}

void rbc_editor_keep_rows(rbc_editor *editor, const bool *kept)
{
    const rbc_model *base = editor->base;
    editor->model.components = 0;
    for (int32_t j = 0; j < base->components; j++) {
        rbc_write_column(editor, editor->price[j], editor->min[j], editor->max[j]);
        for (int32_t e = base->start[j]; e < base->start[j + 1]; e++)
            if (kept[base->resource[e]])
                write_like(editor, e, base->resource[e], base->amount[e]);
    }
}

bool rbc_editor_relax(rbc_editor *editor, rbc_arena *arena)
{
    bool *divisible = RBC_TAKE(arena, bool, editor->model.components);
    for (int32_t j = 0; divisible && j < editor->model.components; j++)
        divisible[j] = true;
    editor->model.divisible = divisible;
    editor->model.rules = NULL;
    return divisible;
}

void rbc_editor_use_unit_prices(rbc_editor *editor)
{
    for (int32_t j = 0; j < editor->model.components; j++) {
        rbc_rules *rules = &editor->rules[j];
        editor->price[j] = 1;
        rules->setup = 0;
        rules->break_count = 0;
        /* Beside a least order, owned units make more counts possible. */
        if (rbc_is_divisible(&editor->model, j) ? rules->min_order == 0
                                                : rbc_smallest_order(rules) == 1)
            rules->owned = 0;
    }
}

static bool multiply_price(rbc_wide *price, rbc_wide factor)
{
    return rbc_wide_multiply(*price, factor, price) && *price <= RBC_MAX_SCALED;
}

bool rbc_editor_multiply_prices(rbc_editor *editor, rbc_arena *arena, rbc_wide factor,
                                const int64_t *grain)
{
    bool fits = true;
    for (int32_t j = 0; j < editor->model.components && fits; j++) {
        rbc_rules *rules = &editor->rules[j];
        rbc_price_break *breaks = RBC_TAKE(arena, rbc_price_break, rules->break_count);
        rbc_wide per_grain = grain ? factor / grain[j] : factor;
        fits = breaks && multiply_price(&editor->price[j], per_grain) &&
               multiply_price(&rules->setup, factor);
        for (int32_t k = 0; k < rules->break_count && fits; k++) {
            breaks[k] = rules->breaks[k];
            fits = multiply_price(&breaks[k].price, per_grain);
        }
        rules->breaks = breaks;
    }
    return fits;
}
