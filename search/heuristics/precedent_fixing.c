#include "search/heuristics/precedent_fixing.h"

#include "search/heuristics/advice.h"

#include <string.h>

enum { CONSULTED = 8 };

/* Per component; NULL if there is no precedent. */
static bool *find_used(rbc_search *search)
{
    const rbc_advice *advice = &search->task->advice;
    rbc_precedent nearest[CONSULTED];
    int32_t count =
        advice->precedents(advice->context, rbc_advised_need(search->task), CONSULTED, nearest);
    int32_t components = search->program.model->components;
    bool *used = count > 0 ? RBC_TAKE(&search->arena, bool, components) : NULL;
    if (!used)
        return NULL;
    memset(used, 0, components);
    for (const rbc_precedent *precedent = nearest; precedent < nearest + count; precedent++)
        for (int32_t k = 0; k < precedent->used; k++)
            used[precedent->component[k]] = true;
    return used;
}

bool rbc_precedents_narrow(rbc_search *search, rbc_node *node)
{
    const bool *used = find_used(search);
    int fixed = 0;
    for (int k = 0; used && k < node->width; k++) {
        int32_t j = node->nonbasic[k];
        if (j < 0 || node->direction[k] < 0)
            continue;
        const rbc_column *column = &search->program.column[node->problem->origin[j]];
        if (column->units > 0 && !used[column->component]) {
            node->upper[j] = node->lower[j];
            node->range[k] = 0;
            fixed++;
        }
    }
    node->settled = 0;
    search->work += 1000 + 4 * node->width;
    return 2 * fixed > node->width;
}
