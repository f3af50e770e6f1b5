/* What `rbc check` says of a given configuration, beside the best one. */
#include "engine/output/columns.h"

/* NULL if the limits ended the search for a way to pack its items. */
static const char *validity(const rbc_result *given)
{
    if (given->outcome == RBC_UNKNOWN)
        return NULL;
    return given->outcome == RBC_FEASIBLE ? "true" : "false";
}

static void write_json(rbc_text *out, const char *name, const rbc_result *best)
{
    const rbc_result *given = best->given;
    rbc_text_add(out, "{\"name\":");
    rbc_text_add_json(out, name);
    rbc_text_print(out, ",\"valid\":%s,\"cost\":", validity(given) ? validity(given) : "null");
    rbc_write_money(out, given, given->cost);
    rbc_text_add(out, ",\"faults\":[");
    for (size_t k = 0; k < given->fault_count; k++) {
        rbc_text_add(out, k > 0 ? "," : "");
        rbc_text_add_json(out, given->faults[k]);
    }
    rbc_text_add(out, "],\"saving\":");
    if (best->has_saving)
        rbc_write_money(out, best, best->saving);
    else
        rbc_text_add(out, "null");
    rbc_text_add(out, ",\"best\":");
    rbc_write_json(out, name, best);
    rbc_text_add(out, "}\n");
}

static const rbc_report_heading csv_columns[] = {
    {"name", .type = RBC_REPORT_TEXT},       {"valid", .type = RBC_REPORT_BOOLEAN},
    {"cost", .type = RBC_REPORT_EXACT},      {"best_status", .type = RBC_REPORT_TEXT},
    {"best_cost", .type = RBC_REPORT_EXACT}, {"saving", .type = RBC_REPORT_EXACT},
    {"faults", .type = RBC_REPORT_TEXT}};

void rbc_write_comparison_heading(rbc_text *out)
{
    rbc_report_print_csv_heading(&RBC_REPORT_OF(csv_columns), out);
}

static void write_csv(rbc_text *out, const char *name, const rbc_result *best)
{
    const rbc_result *given = best->given;
    rbc_text faults = {0};
    for (size_t k = 0; k < given->fault_count; k++) {
        rbc_text_add(&faults, k > 0 ? "; " : "");
        rbc_text_add_printable(&faults, given->faults[k]);
    }
    rbc_report row = RBC_REPORT_OF(csv_columns);
    rbc_report_add_text(&row, name);
    rbc_report_add_text(&row, validity(given));
    rbc_add_result_money(&row, given, true, given->cost);
    rbc_report_add_text(&row, rbc_outcome_name(best->outcome));
    rbc_add_result_money(&row, best, best->has_cost, best->cost);
    rbc_add_result_money(&row, best, best->has_saving, best->saving);
    rbc_report_take_text(&row, &faults);
    rbc_report_print_csv_rows(&row, out);
    rbc_report_clear(&row);
}

void rbc_write_advice(rbc_text *out, const rbc_result *best)
{
    bool is_proved = best->outcome == RBC_OPTIMAL;
    rbc_wide saved = best->has_saving ? best->saving.numerator : 0;
    if (best->outcome == RBC_INFEASIBLE) {
        rbc_text_add(out, "No configuration is valid: ");
        rbc_text_add_printable(out, best->reason ? best->reason : "none exists");
    } else if (best->given->outcome == RBC_FEASIBLE && saved == 0) {
        rbc_text_add(out,
                     is_proved ? "It is optimal" : "No cheaper one was found within the limits");
    } else if (!best->has_saving) {
        rbc_text_add(out, "No valid one was found within the limits");
    } else {
        rbc_text_add(out, is_proved ? "The optimum costs " : "The best that was found costs ");
        rbc_write_cost(out, best);
        if (saved != 0) {
            rbc_text_add(out, saved > 0 ? ", which saves " : ", which is ");
            rbc_write_readable(out, (rbc_number){rbc_wide_abs(saved), best->saving.denominator});
            rbc_text_add(out, saved > 0 ? "" : " more");
        }
        rbc_text_add(out, ": ");
        rbc_write_count_list(out, best);
    }
    rbc_write_opinion(out, " [", best, "]");
    rbc_text_add(out, "\n");
}

const char *rbc_validity_name(const rbc_result *given)
{
    if (given->outcome == RBC_UNKNOWN)
        return "not decided within the limits";
    return given->outcome == RBC_FEASIBLE ? "valid" : "not valid";
}

static rbc_status write_text(const rbc_turn *turn, const rbc_result *best, rbc_error *err)
{
    rbc_text *out = turn->out;
    const rbc_result *given = best->given;
    rbc_text_add_printable(out, turn->demand->name);
    rbc_text_print(out, ": %s, cost ", rbc_validity_name(given));
    rbc_write_cost(out, given);
    rbc_text_add(out, "\n");
    for (size_t k = 0; k < given->fault_count; k++) {
        rbc_text_add(out, "  - ");
        rbc_text_add_printable(out, given->faults[k]);
        rbc_text_add(out, "\n");
    }
    if (turn->alone)
        RBC_TRY(rbc_write_tables(out, turn->demand, given, err));
    rbc_text_add(out, turn->alone ? "\n" : "  ");
    rbc_write_advice(out, best);
    return RBC_OK;
}

rbc_status rbc_write_comparison(const rbc_turn *turn, rbc_output_format format,
                                const rbc_result *best, rbc_error *err)
{
    if (format == RBC_FORMAT_TEXT)
        return write_text(turn, best, err);
    if (format == RBC_FORMAT_CSV)
        write_csv(turn->out, turn->demand->name, best);
    else
        write_json(turn->out, turn->demand->name, best);
    return RBC_OK;
}
