/* What the beam tries to add to a state: which components, and how many of each. */
#ifndef RBC_SEARCH_GRAPH_LOTS_H
#define RBC_SEARCH_GRAPH_LOTS_H

#include "rbc/base/random.h"
#include "search/graph/estimate.h"

enum { RBC_MOST_CANDIDATES = 16, RBC_MOST_LOTS = 9 };

typedef struct {
    const rbc_state *state;
    const rbc_task *task;
    rbc_random random;
    int32_t *order;                 /* room for the advice */
    struct rbc_shortage *shortages; /* per resource */

    /* Of the state that was last looked at. */
    rbc_wide room;
    int32_t advised;
    rbc_forecast forecast;
    int32_t tier; /* of the shortages to fill first */
    int32_t candidates[RBC_MOST_CANDIDATES];
    int32_t count;
} rbc_lot_picker;

/* False without memory. Close it even then. */
bool rbc_lot_picker_open(rbc_lot_picker *picker, const rbc_state *state, const rbc_task *task);
void rbc_lot_picker_close(rbc_lot_picker *picker);

/* Asks the advice about the state, and gives its prices to the estimator. */
void rbc_lot_picker_consult(rbc_lot_picker *picker, rbc_estimator *estimator);

/* Then picks the components to try, best first; none if nothing is short. The state must be the
 * estimator's base. `lp_units` is the point of its LP, or NULL. `room` is the money left. */
rbc_choices rbc_pick_components(rbc_lot_picker *picker, const rbc_estimator *estimator,
                                const double *lp_units, rbc_wide room);

/* Writes different numbers of units to try of one of those, and returns how many. */
int rbc_pick_lots(const rbc_lot_picker *picker, int32_t component, const double *lp_units,
                  int64_t lots[RBC_MOST_LOTS]);

#endif
