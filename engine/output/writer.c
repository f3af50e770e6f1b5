#include "engine/output/output.h"

#include "rbc/base/environment.h"
#include "rbc/io/atomic_file.h"

/* One answer's share of a workbook or a page. Such a format's pieces are made of its bytes. */
typedef struct {
    rbc_report tables[RBC_ANSWER_TABLES];
    rbc_text sections;
} share;

bool rbc_format_gathers(rbc_output_format format)
{
    return format == RBC_FORMAT_WORKBOOK || format == RBC_FORMAT_HTML;
}

static rbc_status check_orderable(const rbc_catalog *catalog, rbc_error *err)
{
    if (catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "this model's variables are no counts at a price, so it has no order or "
                        "graph; use --format csv or json");
    return RBC_OK;
}

rbc_status rbc_writer_begin(rbc_writer *writer, const rbc_catalog *catalog, rbc_text *out,
                            rbc_error *err)
{
    enum { NO_SENSITIVITY = 1 << RBC_FORMAT_CSV | 1 << RBC_FORMAT_ORDER | 1 << RBC_FORMAT_DOT };
    if (writer->extras & RBC_EXTRA_SENSITIVITY && NO_SENSITIVITY >> writer->format & 1)
        rbc_note(writer->notes, "--sensitivity shows only in text, JSON, HTML and workbooks");
    if (!(RBC_NAMED_FORMATS >> writer->format & 1))
        RBC_TRY(check_orderable(catalog, err));
    if (!(RBC_ROW_FORMATS >> writer->format & 1))
        for (int kind = 0; kind < RBC_ANSWER_TABLES; kind++)
            writer->tables[kind] = rbc_answer_table(kind, catalog, writer->extras);
    if (writer->format == RBC_FORMAT_CSV && writer->extras & RBC_EXTRA_GIVEN)
        rbc_write_comparison_heading(out);
    else if (writer->format == RBC_FORMAT_CSV)
        rbc_write_csv_heading(out, writer->extras);
    else if (writer->format == RBC_FORMAT_ORDER)
        rbc_report_print_csv_heading(&writer->tables[RBC_ORDER_TABLE], out);
    return out->failed ? rbc_no_memory(err) : RBC_OK;
}

/* An empty report with the columns of one of the writer's. */
static rbc_report rows_for(const rbc_writer *writer, rbc_answer_table_kind kind)
{
    return (rbc_report){.columns = writer->tables[kind].columns,
                        .width = writer->tables[kind].width};
}

static rbc_status add_order(const rbc_writer *writer, rbc_text *out, const char *label,
                            const rbc_result *result, rbc_error *err)
{
    RBC_LOCAL(rbc_report_clear) rbc_report order = rows_for(writer, RBC_ORDER_TABLE);
    RBC_TRY(rbc_add_order(&order, label, result, writer->extras, err));
    rbc_report_print_csv_rows(&order, out);
    return RBC_OK;
}

static rbc_status add_graph(const rbc_turn *turn, const char *label, const rbc_result *result,
                            rbc_error *err)
{
    RBC_LOCAL(rbc_report_clear) rbc_report graph = {0};
    RBC_TRY(rbc_flow_graph(label, turn->demand, result, &graph, err));
    rbc_report_print_dot(&graph, turn->out);
    return RBC_OK;
}

static void clear_tables(rbc_report *tables)
{
    for (int kind = 0; kind < RBC_ANSWER_TABLES; kind++)
        rbc_report_clear(&tables[kind]);
}

static void clear_share(share *s)
{
    clear_tables(s->tables);
    rbc_text_clear(&s->sections);
}

static rbc_status fill_share(const rbc_writer *writer, const rbc_demand *demand, const char *label,
                             const rbc_result *result, share *s, rbc_error *err)
{
    if (writer->format == RBC_FORMAT_HTML && result->given)
        return rbc_write_section(&s->sections, label, demand, result, err);
    rbc_add_total(&s->tables[RBC_TOTAL_TABLE], label, result);
    if (writer->format == RBC_FORMAT_HTML) {
        if (result->rank == 1 && (result->extras & RBC_EXTRA_TRADEOFF))
            rbc_write_tradeoff(&s->sections, demand->name, result);
        return rbc_write_section(&s->sections, label, demand, result, err);
    }
    rbc_add_loads(&s->tables[RBC_LOAD_TABLE], label, result);
    rbc_add_sensitivity(&s->tables[RBC_SENSITIVITY_TABLE], label, result);
    RBC_TRY(rbc_add_order(&s->tables[RBC_ORDER_TABLE], label, result, writer->extras, err));
    if (result->has_cost)
        RBC_TRY(rbc_add_balances(&s->tables[RBC_BALANCE_TABLE], label, demand, result, err));
    return RBC_OK;
}

static rbc_status add_share(const rbc_writer *writer, const rbc_turn *turn, const char *label,
                            const rbc_result *result, rbc_error *err)
{
    share s = {0};
    for (int kind = 0; kind < RBC_ANSWER_TABLES; kind++)
        s.tables[kind] = rows_for(writer, kind);
    rbc_status status = fill_share(writer, turn->demand, label, result, &s, err);
    if (status == RBC_OK && !rbc_text_grow(turn->out, sizeof s))
        status = rbc_no_memory(err);
    if (status == RBC_OK)
        rbc_text_add_bytes(turn->out, (const char *)&s, sizeof s);
    else
        clear_share(&s);
    return status;
}

static void note_shortfalls(const rbc_writer *writer, const char *label, const rbc_result *result)
{
    for (size_t k = 0; k < result->shortfalls.count; k++) {
        const rbc_figure *shortfall = &result->shortfalls.items[k];
        char missing[RBC_NUMBER_TEXT];
        rbc_note(writer->notes, "%s is short of %s %s", label,
                 rbc_number_format(shortfall->value, missing),
                 result->catalog->resource_names[shortfall->index]);
    }
}

static rbc_status add_labelled(const rbc_writer *writer, const rbc_turn *turn,
                               const rbc_result *result, rbc_error *err)
{
    RBC_LOCAL_TEXT(name);
    rbc_text_add(&name, turn->demand->name);
    if (result->rank > 0)
        rbc_text_print(&name, " #%lld", (long long)result->rank);
    const char *label = rbc_text_string(&name);
    if (name.failed)
        return rbc_no_memory(err);
    bool shows_status = writer->format == RBC_FORMAT_DOT || writer->format == RBC_FORMAT_HTML;
    if (result->outcome == RBC_SHORT && writer->format != RBC_FORMAT_HTML)
        note_shortfalls(writer, label, result);
    else if (!shows_status && result->outcome != RBC_OPTIMAL && !result->reason)
        rbc_note(writer->notes, "%s is %s, not optimal", label, rbc_outcome_name(result->outcome));
    if (writer->format == RBC_FORMAT_ORDER)
        return add_order(writer, turn->out, label, result, err);
    if (writer->format == RBC_FORMAT_DOT)
        return add_graph(turn, label, result, err);
    return add_share(writer, turn, label, result, err);
}

static rbc_status add_rank(const rbc_writer *writer, const rbc_turn *turn, const rbc_result *result,
                           rbc_error *err)
{
    const char *name = turn->demand->name;
    if (writer->format == RBC_FORMAT_JSON) {
        rbc_write_json(turn->out, name, result);
        rbc_text_add(turn->out, "\n");
    } else if (writer->format == RBC_FORMAT_CSV) {
        rbc_write_csv(turn->out, name, result, writer->extras);
    } else if (writer->format == RBC_FORMAT_TEXT) {
        rbc_write_line(turn->out, name, result);
    } else {
        RBC_TRY(add_labelled(writer, turn, result, err));
    }
    bool shows_reason = writer->format == RBC_FORMAT_JSON || writer->format == RBC_FORMAT_TEXT ||
                        writer->format == RBC_FORMAT_HTML;
    if (result->outcome == RBC_BAD_DEMAND && !shows_reason)
        rbc_note(writer->notes, "%s", result->reason);
    else if (result->reason && !shows_reason)
        rbc_note(writer->notes, "%s is %s: %s", name,
                 result->outcome == RBC_INFEASIBLE ? "infeasible" : "unproved", result->reason);
    if (result->cut_short)
        rbc_note(writer->notes, "%s: a limit ended the list at rank %lld; there may be more", name,
                 (long long)result->rank);
    return RBC_OK;
}

/* Where the format has no place for them, they are a note. */
static void add_statistics(const rbc_writer *writer, const rbc_turn *turn,
                           const rbc_statistics *statistics)
{
    rbc_text line = {0};
    rbc_write_statistics(&line, statistics);
    if (writer->format == RBC_FORMAT_TEXT)
        rbc_text_print(turn->out, "  stats: %s\n", rbc_text_string(&line));
    else
        rbc_note(writer->notes, "%s: %s", turn->demand->name, rbc_text_string(&line));
    rbc_text_clear(&line);
}

static void add_sensitivity(const rbc_writer *writer, const rbc_turn *turn,
                            const rbc_result *result)
{
    if (result->has_cost && !result->sensitivity)
        rbc_note(writer->notes, "%s is not proved optimal, so it has no sensitivity",
                 turn->demand->name);
    if (writer->format != RBC_FORMAT_TEXT || !result->sensitivity)
        return;
    for (int kind = 0; kind < RBC_SENSITIVITY_KINDS; kind++)
        rbc_write_and_clear(turn->out, rbc_sensitivity_table(result, kind));
    rbc_text_add(turn->out, turn->alone ? "" : "\n");
}

rbc_status rbc_writer_add(const rbc_writer *writer, const rbc_turn *turn, const rbc_result *result,
                          rbc_error *err)
{
    if (result->given && writer->format != RBC_FORMAT_HTML)
        return rbc_write_comparison(turn, writer->format, result, err);
    if (writer->format == RBC_FORMAT_TEXT && rbc_is_told_in_full(turn, result)) {
        rbc_write_status(turn->out, turn->demand->name, result);
        if (result->has_cost)
            RBC_TRY(rbc_write_tables(turn->out, turn->demand, result, err));
    } else {
        if (writer->format == RBC_FORMAT_TEXT && turn->first)
            rbc_write_line_heading(turn->out);
        for (const rbc_result *rank = result; rank; rank = rank->next)
            RBC_TRY(add_rank(writer, turn, rank, err));
    }
    if (writer->extras & RBC_EXTRA_SENSITIVITY)
        add_sensitivity(writer, turn, result);
    if (result->statistics && writer->format != RBC_FORMAT_JSON)
        add_statistics(writer, turn, result->statistics);
    return RBC_OK;
}

static share share_at(const rbc_text *piece, size_t offset)
{
    share s;
    memcpy(&s, piece->bytes + offset, sizeof s);
    return s;
}

void rbc_writer_discard(const rbc_text *piece)
{
    for (size_t offset = 0; offset < piece->length; offset += sizeof(share)) {
        share s = share_at(piece, offset);
        clear_share(&s);
    }
}

void rbc_writer_join(rbc_writer *writer, rbc_text *piece)
{
    if (!rbc_format_gathers(writer->format))
        return;
    for (size_t offset = 0; offset < piece->length; offset += sizeof(share)) {
        share s = share_at(piece, offset);
        for (int kind = 0; kind < RBC_ANSWER_TABLES; kind++)
            rbc_report_append(&writer->tables[kind], &s.tables[kind]);
        if (s.sections.length > 0)
            rbc_text_add_bytes(&writer->sections, s.sections.bytes, s.sections.length);
        writer->sections.failed |= s.sections.failed;
    }
    rbc_writer_discard(piece);
    piece->length = 0;
}

static rbc_status write_workbook(const rbc_writer *writer, rbc_text *out, rbc_error *err)
{
    static const struct {
        const char *name;
        unsigned extra; /* without which there is no such sheet, or 0 */
    } sheets[RBC_ANSWER_TABLES] = {{"Order", 0},
                                   {"Balances", 0},
                                   {"Totals", 0},
                                   {"Loads", RBC_EXTRA_LOADS},
                                   {"Sensitivity", RBC_EXTRA_SENSITIVITY}};
    rbc_report tables[RBC_ANSWER_TABLES];
    const char *names[RBC_ANSWER_TABLES];
    int count = 0;
    for (int kind = 0; kind < RBC_ANSWER_TABLES; kind++) {
        if (sheets[kind].extra == 0 || sheets[kind].extra & writer->extras) {
            names[count] = sheets[kind].name;
            tables[count++] = writer->tables[kind];
        }
    }
    return rbc_report_print_workbook(tables, names, count, out, err);
}

rbc_status rbc_writer_end(const rbc_writer *writer, rbc_text *out, rbc_error *err)
{
    if (writer->format == RBC_FORMAT_WORKBOOK)
        return write_workbook(writer, out, err);
    if (writer->format == RBC_FORMAT_HTML)
        rbc_write_page(out, &writer->tables[RBC_TOTAL_TABLE], &writer->sections);
    return out->failed ? rbc_no_memory(err) : RBC_OK;
}

void rbc_writer_clear(rbc_writer *writer)
{
    clear_tables(writer->tables);
    rbc_text_clear(&writer->sections);
}

rbc_status rbc_result_order(const rbc_result *result, rbc_report **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    RBC_TRY(check_orderable(result->catalog, err));
    RBC_LOCAL(rbc_report_clear)
    rbc_report order = rbc_answer_table(RBC_ORDER_TABLE, result->catalog, result->extras);
    RBC_TRY(rbc_add_order(&order, NULL, result, result->extras, err));
    return rbc_report_finish(&order, out, err);
}

static rbc_status render(const rbc_result *result, const rbc_demand *demand,
                         rbc_output_format format, rbc_text *out, rbc_error *err)
{
    rbc_writer writer = {format, .extras = result->extras};
    rbc_turn turn = {.demand = demand, .first = true, .alone = true, .out = out};
    rbc_status status = rbc_writer_begin(&writer, result->catalog, out, err);
    if (status == RBC_OK)
        status = rbc_writer_add(&writer, &turn, result, err);
    rbc_writer_join(&writer, out);
    if (status == RBC_OK)
        status = rbc_writer_end(&writer, out, err);
    rbc_writer_clear(&writer);
    return status;
}

rbc_status rbc_result_write(const rbc_result *result, const rbc_demand *demand, const char *format,
                            const char *path, FILE *stream, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (demand->catalog != result->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the demand was made for another catalogue");
    if (!stream && !path)
        return rbc_fail(err, RBC_ERR_INPUT, "there is no path and no stream");
    if (!stream) {
        RBC_TRY(rbc_catalog_spare_files(result->catalog, path, err));
        RBC_TRY(rbc_inputs_spare(&demand->inputs, path, err));
        RBC_TRY(rbc_inputs_spare(&result->inputs, path, err));
    }
    rbc_output_format chosen;
    RBC_TRY(rbc_output_format_of(format, path, result->given ? RBC_NAMED_FORMATS : RBC_ALL_FORMATS,
                                 &chosen, err));
    RBC_LOCAL_TEXT(bytes);
    RBC_TRY(render(result, demand, chosen, &bytes, err));
    if (stream)
        return rbc_text_write(&bytes, stream, err);
    rbc_output file;
    RBC_TRY(rbc_output_open(&file, path, err));
    fwrite(bytes.bytes, 1, bytes.length, file.stream);
    return rbc_output_commit(&file, err);
}
