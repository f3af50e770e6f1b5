/* A library's cases and demands as CSV. */
#include "cases/store/casefile.h"
#include "engine/local.h"
#include "engine/rbc.h"
#include "rbc/base/environment.h"

#include <errno.h>
#include <stdlib.h>

/* The short form if that reads back as the same double. */
static void add_double(rbc_text *line, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, NULL) != value)
        snprintf(text, sizeof text, "%.17g", value);
    rbc_text_add(line, text);
}

/* Clears the cell. */
static void add_cell(rbc_text *line, rbc_text *cell)
{
    if (cell->length > 0)
        rbc_text_add_csv(line, rbc_text_string(cell));
    line->failed |= cell->failed;
    rbc_text_clear(cell);
}

typedef enum { GOOD, BAD, COUNTS } mark_column;

/* Such as a~b>c, d|e and a=2|b=1. A case's marks are stored best first. */
static void add_marks(rbc_text *line, const rbc_casebase *base, const rbc_record_entry *marks,
                      int32_t count, mark_column column)
{
    rbc_text cell = {0};
    for (const rbc_record_entry *mark = marks; mark < marks + count; mark++) {
        if ((mark->value == RBC_PLACE_BAD) != (column == BAD))
            continue;
        if (cell.length > 0)
            rbc_text_add(&cell, column != GOOD ? "|" : mark->value == mark[-1].value ? "~" : ">");
        rbc_text_add(&cell, base->components.names[mark->component]);
        if (column == COUNTS)
            rbc_text_print(&cell, "=%lld", (long long)mark->value);
    }
    add_cell(line, &cell);
}

/* `amounts` is a zero per resource, before and after. */
static void add_amounts(rbc_text *line, const rbc_casebase *base, const rbc_record *record,
                        double *amounts)
{
    for (int32_t k = 0; k < record->quantity_count; k++)
        amounts[record->quantities[k].resource] = record->quantities[k].amount;
    for (int32_t i = 0; i < base->resources.count; i++) {
        rbc_text_add(line, ",");
        if (amounts[i] != 0)
            add_double(line, amounts[i]);
        amounts[i] = 0;
    }
    rbc_text_add(line, "\n");
}

static void add_case(rbc_text *line, const rbc_casebase *base, const rbc_record *record)
{
    rbc_text_add(line, record->proved ? "case,,explored," : "case,,,");
    if (record->rest_count > 0)
        add_double(line, record->cost);
    rbc_text_add(line, ",");
    add_marks(line, base, record->rest, record->rest_count, COUNTS);
    rbc_text_add(line, ",");
    add_marks(line, base, record->marks, record->entry_count, GOOD);
    rbc_text_add(line, ",");
    add_marks(line, base, record->marks, record->entry_count, BAD);
}

static void add_solved(rbc_text *line, const rbc_casebase *base, const rbc_record *record)
{
    rbc_text_add(line, "demand,");
    rbc_text_add_csv(line, record->name);
    if (record->cost == RBC_NO_CONFIGURATION) {
        rbc_text_add(line, ",infeasible,");
    } else {
        rbc_text_add(line, record->proved ? ",optimal," : ",feasible,");
        add_double(line, record->cost);
    }
    rbc_text_add(line, ",");
    add_marks(line, base, record->marks, record->entry_count, COUNTS);
    rbc_text_add(line, ",,");
}

/* Such as 3*large:web=2|db=1;1*small:web=4. Loads that only an LP used have 0 units. */
static void add_loads(rbc_text *line, const rbc_casebase *base, const rbc_record *record)
{
    rbc_text cell = {0};
    for (int32_t k = 0; k < record->load_length; k++) {
        rbc_load_entry entry = record->loads[k];
        if (entry.is_head)
            rbc_text_print(&cell, "%s%lld*%s", k > 0 ? ";" : "", (long long)entry.count,
                           base->components.names[entry.name]);
        else
            rbc_text_print(&cell, "%s%s=%lld", k > 0 && record->loads[k - 1].is_head ? ":" : "|",
                           base->resources.names[entry.name], (long long)entry.count);
    }
    rbc_text_add(line, ",");
    add_cell(line, &cell);
}

static bool write_line(rbc_text *line, FILE *csv)
{
    size_t length = line->length;
    line->length = 0;
    return !line->failed && fwrite(line->bytes, 1, length, csv) == length;
}

static rbc_status write_rows(const rbc_casebase *base, double *amounts, FILE *csv, rbc_error *err)
{
    RBC_LOCAL_TEXT(line);
    rbc_text_add(&line, "kind,name,status,cost,counts,ranking,bad");
    bool has_loads = rbc_record_table_loads(&base->tables[RBC_SOLVED]) > 0;
    rbc_text_add(&line, has_loads ? ",loads" : "");
    for (int32_t i = 0; i < base->resources.count; i++) {
        rbc_text_add(&line, ",");
        rbc_text_add_csv(&line, base->resources.names[i]);
    }
    rbc_text_add(&line, "\n");
    bool written = write_line(&line, csv);
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++) {
        for (size_t i = 0; i < base->tables[kind].count && written; i++) {
            const rbc_record *record = base->tables[kind].records[i];
            (kind == RBC_CASES ? add_case : add_solved)(&line, base, record);
            if (has_loads)
                add_loads(&line, base, record);
            add_amounts(&line, base, record, amounts);
            written = write_line(&line, csv);
        }
    }
    if (line.failed)
        return rbc_no_memory(err);
    if (!written || fflush(csv) != 0)
        return rbc_fail(err, RBC_ERR_IO, "cannot write the library's rows: %s", strerror(errno));
    return RBC_OK;
}

rbc_status rbc_library_file_export(const char *path, FILE *csv, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    RBC_LOCAL(rbc_casebase_clear) rbc_casebase base = {0};
    RBC_TRY(rbc_casefile_read(path, false, &base, err));
    RBC_LOCAL_ARENA(arena);
    double *amounts = RBC_TAKE_ZEROS(&arena, double, base.resources.count);
    return amounts ? write_rows(&base, amounts, csv, err) : rbc_no_memory(err);
}
