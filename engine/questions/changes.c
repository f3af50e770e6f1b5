/* The changes are the units added and those removed. With a slack for the removed units of each
 * component in use, that is all units, plus twice the removed ones, less all that were in use. */
#include "engine/questions/stages.h"

rbc_wide rbc_count_changes(const rbc_stages *s)
{
    rbc_wide changes = 0;
    for (int32_t j = 0; j < s->posed->model->components; j++)
        changes += rbc_wide_abs((rbc_wide)s->best.counts[j] - s->question->from[j]);
    return changes;
}

rbc_status rbc_limit_changes(rbc_stages *s, rbc_wide most, rbc_maximum *maximum)
{
    const int64_t *from = s->question->from;
    int32_t components = s->posed->model->components, first = s->model->components, count = 0;
    rbc_slack *slacks = RBC_TAKE(s->task.memory, rbc_slack, components);
    rbc_wide *amounts = RBC_TAKE_ZEROS(s->task.memory, rbc_wide, (size_t)first + components);
    if (!slacks || !amounts)
        return rbc_no_memory(s->err);
    rbc_wide unchanged = 0; /* the row's amount with no change */
    for (int32_t j = 0; j < components; j++) {
        amounts[j] = -1;
        if (from[j] == 0)
            continue;
        amounts[first + count] = -2;
        slacks[count++] = (rbc_slack){-1, j, rbc_number_whole(from[j])};
        unchanged -= from[j] + 2;
    }
    RBC_TRY(rbc_stages_add_slacks(s, slacks, count));
    *maximum = (rbc_maximum){s->model->resources, .ceiling = unchanged + 1};
    return rbc_stages_add_row(s, amounts, -1, unchanged - most);
}
