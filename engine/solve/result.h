/* An answer in the user's terms, and the amounts that follow from it. */
#ifndef RBC_ENGINE_SOLVE_RESULT_H
#define RBC_ENGINE_SOLVE_RESULT_H

#include "engine/report/report.h"
#include "engine/solve/posed.h"
#include "rbc/model/pieces.h"

/* result.c */

typedef struct {
    int32_t component;
    bool has_price_break;
    int64_t count;               /* never 0; a variable of an MPS or LP file may be negative */
    rbc_purchase purchase;       /* in the result's `price_unit` */
    struct rbc_divided *divided; /* NULL unless it is divisible: the above are then rounded up */
} rbc_use;

typedef struct rbc_divided {
    rbc_piece piece; /* that the amount lies on, in the grain and the result's `price_unit` */
    int64_t grain;
    double value;
    char amount[]; /* in the user's terms, as "3/2" or "2" */
} rbc_divided;

/* What options add to every answer. CSV has a column for each up to the shortfall. */
enum {
    RBC_EXTRA_RANK = 1 << 0,
    RBC_EXTRA_AMOUNT = 1 << 1,
    RBC_EXTRA_GLPK = 1 << 2,
    RBC_EXTRA_RUNNING = 1 << 3,
    RBC_EXTRA_LOADS = 1 << 4,
    RBC_EXTRA_AMOUNTS = 1 << 5, /* there are several */
    RBC_EXTRA_ADD = 1 << 6,
    RBC_EXTRA_REMOVE = 1 << 7,
    RBC_EXTRA_SHORT = 1 << 8,
    RBC_EXTRA_STATS = 1 << 9,
    RBC_EXTRA_GIVEN = 1 << 10,
    RBC_EXTRA_SENSITIVITY = 7 << 11, /* a bit for each rbc_sensitivity_kind */
    RBC_EXTRA_TRADEOFF = 1 << 20,    /* the ranks are its points; it has no name */
    RBC_EXTRA_EXACT = 1 << 21        /* components are divisible; it has no name */
};
extern const char *const rbc_extra_names[]; /* in that order, and then NULL */

typedef enum {
    RBC_SAVINGS,
    RBC_MARGINAL_COSTS,
    RBC_ENTRY_PRICES,
    RBC_SENSITIVITY_KINDS
} rbc_sensitivity_kind;
extern const char *const rbc_sensitivity_keys[];

/* The sum of the levels at which the units of a component that may idle run. */
typedef struct {
    int32_t component;
    char *level; /* exact, as "3/2" or "2"; it may have more digits than an rbc_number holds */
    double value;
} rbc_running;

/* A number for each of some resources or components. */
typedef struct {
    int32_t index;
    rbc_number value;
} rbc_figure;

typedef struct {
    rbc_figure *items;
    size_t count;
} rbc_figures;

struct rbc_result {
    const rbc_catalog *catalog;
    rbc_outcome outcome;
    rbc_verdict verdict;
    bool has_cost, has_bound; /* counts come with a cost */
    bool cut_short;           /* a limit ended the ranks early: there may be more */
    rbc_number cost, bound;
    rbc_figures amounts;    /* of the objectives that are resources, in their order */
    rbc_figures shortfalls; /* by rising resource */
    rbc_figures changes;    /* by rising component: the units to add, or minus those to remove */
    /* With divisible components, as "3/2" or "2"; else NULL. `cost` is the same number, or its
     * first 17 digits if it is too long. */
    char *exact_cost;
    rbc_number price_unit;
    unsigned extras;
    int32_t unbounded; /* the resource, if that is the outcome */
    int32_t subtotal;  /* the text column of that option, or -1 */
    int64_t rank;      /* 0 without "top" or a configuration */
    rbc_result *given; /* the configuration of the option "have", as it was judged; or NULL */
    bool has_saving;
    rbc_number saving; /* against that */
    bool has_glpk_bound;
    rbc_number glpk_bound; /* the cost below which GLPK found nothing */
    int64_t nanoseconds, steps;
    rbc_statistics *statistics; /* if they were asked for; only the first rank has them */
    rbc_text inputs;            /* the files of the solver; see rbc_inputs_add() */
    char *reason;
    rbc_report *conflict, *sensitivity;
    char **faults;
    size_t fault_count;
    int32_t running_count, load_count;
    rbc_running *running; /* by rising component; NULL if none may idle */
    bool *fixed;          /* with `running`, per resource: it does not scale */
    rbc_unit_load *loads; /* by rising component, in one block with their items; or NULL */
    rbc_share *shares;    /* per use, or NULL if none is bounded */
    rbc_result *next;
    int32_t used;
    rbc_use uses[]; /* by rising component */
};

/* With the answer's levels and loads. One that has no levels runs at full speed. */
rbc_status rbc_result_create(const rbc_posed *posed, const rbc_answer *answer, rbc_result **out,
                             rbc_error *err);

/* For a demand of a batch that could not be answered. */
rbc_status rbc_result_of_error(const rbc_catalog *catalog, const char *message, rbc_result **out,
                               rbc_error *err);

/* With "from": the units of a component to add, or minus those to remove. */
int64_t rbc_result_change_of(const rbc_result *result, int32_t component);

/* Whether the change leaves no unit of its component. */
static inline bool rbc_removes_all(const rbc_result *result, const rbc_figure *change)
{
    return rbc_result_count(result, change->index) == 0;
}

/* NULL unless the component is in use. */
const rbc_use *rbc_result_use_of(const rbc_result *result, int32_t component);

/* NULL unless the component is in use and may idle. */
const rbc_running *rbc_result_running_of(const rbc_result *result, int32_t component);

/* What all units of a component provide by an entry of the catalogue's model, at their level and in
 * the user's units. It is negative if they consume. */
void rbc_result_flow(const rbc_result *result, int32_t component, int32_t entry, rbc_value *out);

void rbc_value_set(rbc_value *value, rbc_number number);

/* ratios.c */

/* What the configuration makes of one ratio, or of one component's share. */
void rbc_result_reach(const rbc_result *result, const rbc_demand *demand, rbc_row_label label,
                      rbc_value *out);

/* running.c */

/* Whether the entry of the catalogue's model may give any fraction in this result. */
bool rbc_result_entry_scales(const rbc_result *result, int32_t component, int32_t entry);

void rbc_result_exact_count(const rbc_use *use, mpq_t count);

/* A line of the order, in the user's terms. */
typedef struct {
    mpq_t count, owned, bought, price, setup, cost;
} rbc_order_line;

void rbc_order_line_init(rbc_order_line *line, const rbc_result *result, const rbc_use *use);
void rbc_order_line_clear(rbc_order_line *line);

/* rbc_result_flow(), and the sums of one resource's flows. `consumed` is 0 or more. */
void rbc_result_exact_flow(const rbc_result *result, int32_t component, int32_t entry, mpq_t flow);
void rbc_result_exact_sums(const rbc_result *result, int32_t resource, mpq_t provided,
                           mpq_t consumed);

/* A fraction that is too long for the text is rounded to 17 digits. */
void rbc_value_set_fraction(rbc_value *value, const mpq_t fraction);

static inline void rbc_add_fraction(rbc_report *report, const mpq_t fraction)
{
    rbc_value value;
    rbc_value_set_fraction(&value, fraction);
    rbc_report_add_value(report, value.text, value.value);
}

#endif
