#include "engine/library/import.h"

#include "engine/library/labeller.h"
#include "engine/library/stored_limit.h"
#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/model/configuration.h"

#include <errno.h>
#include <stdlib.h>

enum { CHECKING_WORK = 200000000 }; /* for a row that claims a proof */

typedef enum { KIND, NAME, STATUS, COST, COUNTS, RANKING, BAD, LOADS, ROLES } role;

static const char *const headings[ROLES] = {"kind",   "name",    "status", "cost",
                                            "counts", "ranking", "bad",    "loads"};

typedef struct {
    rbc_table *table;
    const rbc_catalog *catalog;
    rbc_recorder *recorder;
    const rbc_limits *limits;
    rbc_import_report *report;
    int32_t column[ROLES]; /* or -1 */
    rbc_labeller labeller;
    rbc_posed posed;
    rbc_demand *demand;
    rbc_wide *need;   /* that in the catalogue's units, as a library has it */
    rbc_arena memory; /* of the row */
} importer;

typedef int32_t finder(const rbc_catalog *catalog, const char *name);

static const char *cell_of(const importer *im, role which)
{
    return im->column[which] < 0 ? "" : im->table->cells[im->column[which]];
}

static bool has_role(const importer *im, int32_t column)
{
    for (role which = 0; which < ROLES; which++)
        if (im->column[which] == column)
            return true;
    return false;
}

/* A resource may have the name of a role, so only the first such column has the role. */
static rbc_status read_header(importer *im, rbc_error *err)
{
    rbc_table *table = im->table;
    for (role which = 0; which < ROLES; which++) {
        im->column[which] = -1;
        for (int32_t c = 0; c < table->columns && im->column[which] < 0; c++)
            if (rbc_is_word(table->header[c], headings[which]) &&
                (which != LOADS || im->catalog->items ||
                 rbc_catalog_find_resource(im->catalog, table->header[c]) < 0))
                rbc_table_mark_text(table, im->column[which] = c);
    }
    if (im->column[COUNTS] < 0 && im->column[RANKING] < 0)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "there is no column 'counts', with configurations such as a=2|b=1");
    for (int32_t c = 0; c < table->columns; c++) {
        bool is_zero;
        const char *heading = table->header[c];
        if (*heading && !has_role(im, c) && rbc_catalog_find_resource(im->catalog, heading) < 0 &&
            rbc_stored_limit_resource(im->catalog, heading, &is_zero) < 0)
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "the column '%s' is no resource of the catalogue", heading);
    }
    return RBC_OK;
}

static rbc_status read_demand(importer *im, rbc_error *err)
{
    rbc_table *table = im->table;
    rbc_demand_reset(im->demand);
    RBC_TRY(rbc_demand_rename(im->demand, cell_of(im, NAME), err));
    for (int32_t c = 0; c < table->columns; c++) {
        double amount;
        if (!*table->header[c] || !*table->cells[c] || has_role(im, c))
            continue;
        RBC_TRY(rbc_table_double(table, c, &amount, err));
        rbc_status status = rbc_restore_quantity(im->demand, table->header[c], amount, err);
        RBC_TRY(rbc_table_locate(table, status, err));
    }
    if (!(im->need = RBC_TAKE(&im->memory, rbc_wide, im->catalog->model.resources + 1)))
        return rbc_no_memory(err);
    RBC_TRY(rbc_table_locate(table, rbc_demand_scale(im->demand, im->need, err), err));
    return rbc_table_locate(table, rbc_pose(&im->posed, im->demand, err), err);
}

/* Takes the shortest known name that ends at one of `ends` or with the text, since a name may hold
 * those characters itself. */
static rbc_status take_name(const importer *im, const char **text, const char *ends, finder *find,
                            int32_t *index, rbc_error *err)
{
    const char *start = *text + strspn(*text, " ");
    size_t first = strcspn(start, ends);
    for (size_t length = first; length <= RBC_MAX_NAME;
         length += 1 + strcspn(start + length + 1, ends)) {
        char name[RBC_MAX_NAME + 1];
        size_t kept = length;
        while (kept > 0 && start[kept - 1] == ' ')
            kept--;
        snprintf(name, sizeof name, "%.*s", (int)kept, start);
        *index = find(im->catalog, name);
        if (*index >= 0) {
            *text = start + length;
            return RBC_OK;
        }
        if (!start[length])
            break;
    }
    return rbc_table_fail(im->table, err, RBC_ERR_INPUT, "the catalogue has no '%.*s'", (int)first,
                          start);
}

/* Takes a count and the character after it, which is one of `ends` unless the text ends there. */
static rbc_status take_count(const importer *im, const char **text, const char *ends,
                             int64_t *count, rbc_error *err)
{
    char *end;
    errno = 0;
    *count = strtoll(*text, &end, 10);
    const char *next = end + strspn(end, " ");
    if (end == *text || errno != 0 || *count < 0 || *count > RBC_MAX_COUNT || !strchr(ends, *next))
        return rbc_table_fail(im->table, err, RBC_ERR_INPUT,
                              "'%.20s' does not start with a count; write them as in a=2|b=1",
                              *text);
    *text = next + (*next != '\0');
    return RBC_OK;
}

static rbc_status take_pair(const importer *im, const char **text, finder *find, int32_t *index,
                            int64_t *count, rbc_error *err)
{
    RBC_TRY(take_name(im, text, "=", find, index, err));
    *text += **text == '=';
    return take_count(im, text, "|;", count, err);
}

static rbc_status read_counts(const importer *im, int64_t *counts, rbc_error *err)
{
    for (const char *text = cell_of(im, COUNTS); *text;) {
        int32_t j;
        int64_t count;
        RBC_TRY(take_pair(im, &text, rbc_catalog_find_component, &j, &count, err));
        if (counts[j] > 0)
            return rbc_table_fail(im->table, err, RBC_ERR_INPUT, "'%s' has two counts",
                                  im->catalog->component_names[j]);
        counts[j] = count;
    }
    return RBC_OK;
}

/* Such as 3*large:web=2|db=1;1*small:web=4. */
static rbc_status read_loads(importer *im, rbc_load_list *out, rbc_error *err)
{
    const char *text = cell_of(im, LOADS);
    rbc_unit_load *loads = RBC_TAKE(&im->memory, rbc_unit_load, strlen(text) + 1);
    rbc_held *held = RBC_TAKE(&im->memory, rbc_held, strlen(text) + 1);
    if (im->memory.failed)
        return rbc_no_memory(err);
    for (*out = (rbc_load_list){loads, 0}; *text; out->count++) {
        rbc_unit_load *load = &loads[out->count];
        *load = (rbc_unit_load){.items = held};
        RBC_TRY(take_count(im, &text, "*", &load->units, err));
        RBC_TRY(take_name(im, &text, ":;", rbc_catalog_find_component, &load->component, err));
        text += *text != '\0';
        while (*text && text[-1] != ';') {
            RBC_TRY(take_pair(im, &text, rbc_catalog_find_resource, &held->resource, &held->count,
                              err));
            if (held->count > 0) {
                load->kinds++;
                held++;
            }
        }
    }
    return RBC_OK;
}

/* Whether `exact` soon proves the same. */
static rbc_status confirm(importer *im, const rbc_answer *claim, bool *holds, rbc_error *err)
{
    rbc_task task = rbc_posed_task(&im->posed);
    task.most_work = CHECKING_WORK;
    task.limits = *im->limits;
    task.advice.start = claim->counts;
    RBC_TRY(rbc_posed_solve(&im->posed, &task, err));
    const rbc_answer *found = &im->posed.answer;
    *holds = claim->outcome == RBC_INFEASIBLE
                 ? found->outcome == RBC_INFEASIBLE
                 : found->outcome == RBC_OPTIMAL && found->cost == claim->cost;
    return RBC_OK;
}

static rbc_status skip(importer *im, const char *why)
{
    rbc_table_note(im->table, "skipping this demand: %s", why);
    im->report->skipped++;
    return RBC_OK;
}

/* Loads are advice that a packing cuts down to size, so only the other resources are recounted.
 * Divisible amounts come rounded up to whole units, which no upper limit could allow for. */
static bool is_valid(importer *im, rbc_answer *claim)
{
    bool is_rounded = im->catalog->has_divisible;
    const rbc_model *model = is_rounded ? &im->catalog->model : im->posed.model;
    const rbc_items *items = im->catalog->items;
    rbc_wide *need =
        RBC_COPY(&im->memory, is_rounded ? im->need : im->posed.need, model->resources);
    rbc_wide *net = RBC_TAKE(&im->memory, rbc_wide, model->resources);
    if (im->memory.failed)
        return false;
    if (items)
        memset(need + items->first, 0, items->count * sizeof *need);
    return rbc_recount(model, need, claim->counts, net, &claim->cost).kind == RBC_FAULT_NONE;
}

static rbc_status import_demand(importer *im, int64_t *counts, rbc_error *err)
{
    const char *status = cell_of(im, STATUS);
    rbc_answer claim = {RBC_FEASIBLE, .counts = counts};
    bool proved = false, is_whole = !im->catalog->has_divisible;
    if (rbc_is_word(status, "infeasible"))
        claim.outcome = RBC_INFEASIBLE;
    else if (!is_valid(im, &claim))
        return im->memory.failed ? rbc_no_memory(err)
                                 : skip(im, "its counts do not meet it, or break a rule");
    if (claim.outcome == RBC_INFEASIBLE || (is_whole && rbc_is_word(status, "optimal")))
        RBC_TRY(rbc_table_locate(im->table, confirm(im, &claim, &proved, err), err));
    if (claim.outcome == RBC_INFEASIBLE && !proved)
        return skip(im, "it is not proved infeasible");
    RBC_TRY(read_loads(im, &claim.loads, err));
    /* An export has its cases first, and they need no others. */
    if (claim.outcome == RBC_FEASIBLE && im->report->cases == 0 && !im->catalog->items && is_whole)
        RBC_TRY(rbc_label_parts(&im->labeller, im->need, &claim, (rbc_lesson){0}, err));
    im->report->demands++;
    return rbc_recorder_add_solved(im->recorder, im->demand, &claim, claim.cost, proved, err);
}

/* Appends the marks of a ranking such as a~b>c, or those that are behind the calibration label. */
static rbc_status read_marks(importer *im, role which, bool *is_listed, rbc_record *record,
                             rbc_error *err)
{
    int64_t place = 1;
    for (const char *text = cell_of(im, which); *text; text += *text != '\0') {
        int32_t j;
        RBC_TRY(take_name(im, &text, ">~|", rbc_catalog_find_component, &j, err));
        if (is_listed[j])
            return rbc_table_fail(im->table, err, RBC_ERR_INPUT, "'%s' is ranked twice",
                                  im->catalog->component_names[j]);
        is_listed[j] = true;
        im->recorder->marks[record->entry_count++] =
            (rbc_record_entry){j, which == BAD ? RBC_PLACE_BAD : place};
        place += *text == '>';
    }
    return RBC_OK;
}

static rbc_status import_case(importer *im, const int64_t *counts, rbc_error *err)
{
    bool *is_listed = RBC_TAKE_ZEROS(&im->memory, bool, im->catalog->model.components);
    rbc_record record = {.proved = rbc_is_word(cell_of(im, STATUS), "explored")};
    if (!is_listed)
        return rbc_no_memory(err);
    RBC_TRY(read_marks(im, RANKING, is_listed, &record, err));
    RBC_TRY(read_marks(im, BAD, is_listed, &record, err));
    rbc_shadow_prices prices = rbc_label_prices(&im->labeller, im->need);
    im->report->cases++;
    return rbc_recorder_add_marked(im->recorder, record, im->demand, counts, &prices, err);
}

static rbc_status import_row(importer *im, rbc_error *err)
{
    const char *kind = cell_of(im, KIND);
    bool is_case = rbc_is_word(kind, "case");
    if (!is_case && *kind && !rbc_is_word(kind, "demand"))
        return rbc_table_fail(im->table, err, RBC_ERR_INPUT,
                              "the kind '%s' is neither demand nor case", kind);
    rbc_arena_release(&im->memory, (rbc_arena_mark){0});
    int64_t *counts = RBC_TAKE_ZEROS(&im->memory, int64_t, im->catalog->model.components);
    if (!counts)
        return rbc_no_memory(err);
    RBC_TRY(read_demand(im, err));
    RBC_TRY(read_counts(im, counts, err));
    return is_case ? import_case(im, counts, err) : import_demand(im, counts, err);
}

static rbc_status import_all(importer *im, rbc_error *err)
{
    RBC_TRY(read_header(im, err));
    RBC_TRY(rbc_labeller_open(&im->labeller, im->recorder, err));
    RBC_TRY(rbc_posed_init(&im->posed, im->catalog, NULL, err));
    RBC_TRY(rbc_demand_create(im->catalog, &im->demand, err));
    for (bool found = true; found && !rbc_limits_reached(im->limits);) {
        RBC_TRY(rbc_table_next(im->table, &found, err));
        if (found)
            RBC_TRY(import_row(im, err));
    }
    return RBC_OK;
}

rbc_status rbc_import_rows(rbc_table *table, rbc_recorder *recorder, const rbc_limits *limits,
                           rbc_import_report *report, rbc_error *err)
{
    *report = (rbc_import_report){0};
    importer im = {table, recorder->catalog, recorder, limits, .report = report};
    rbc_status status = import_all(&im, err);
    rbc_demand_destroy(im.demand);
    rbc_posed_clear(&im.posed);
    rbc_labeller_close(&im.labeller);
    rbc_arena_clear(&im.memory);
    return status;
}
