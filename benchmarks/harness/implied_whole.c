#include "benchmarks/harness/implied_whole.h"

#include "benchmarks/harness/support.h"

#include <stdlib.h>

typedef struct {
    bool is_ruled_out;
    int32_t ones, minus_ones; /* in shared rows */
} candidate;

static void count_if_shared(const rbc_linear *linear, const rbc_linear_row *row, candidate *columns)
{
    const rbc_linear_entry *first = linear->entries + row->start, *end = linear->entries + row->end;
    int32_t sharing = 0;
    for (const rbc_linear_entry *e = first; e < end; e++)
        sharing += !columns[e->column].is_ruled_out;
    for (const rbc_linear_entry *e = first; sharing > 1 && e < end; e++) {
        columns[e->column].ones += e->coefficient > 0;
        columns[e->column].minus_ones += e->coefficient < 0;
    }
}

int32_t relax_implied_whole(rbc_linear *linear)
{
    for (int32_t j = 0; j < linear->column_count; j++)
        if (linear->columns[j].is_level)
            return 0; /* the rest of its rows need not be whole */
    candidate *columns = allocate(linear->column_count, sizeof *columns);
    for (size_t e = 0; e < linear->entry_count; e++)
        columns[linear->entries[e].column].is_ruled_out |=
            rbc_wide_abs(linear->entries[e].coefficient) != 1;
    for (int32_t i = 0; i < linear->row_count; i++)
        count_if_shared(linear, &linear->rows[i], columns);
    int32_t count = 0;
    for (int32_t j = 0; j < linear->column_count; j++) {
        linear->columns[j].is_level =
            !columns[j].is_ruled_out && columns[j].ones <= 1 && columns[j].minus_ones <= 1;
        count += linear->columns[j].is_level;
    }
    free(columns);
    return count;
}
