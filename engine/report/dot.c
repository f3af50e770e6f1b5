#include "engine/report/print.h"

rbc_report rbc_graph_report(void)
{
    static const rbc_report_heading columns[] = {{"node", .type = RBC_REPORT_TEXT},
                                                 {"to", .type = RBC_REPORT_TEXT},
                                                 {"look", .type = RBC_REPORT_TEXT},
                                                 {"label", .type = RBC_REPORT_TEXT}};
    return RBC_REPORT_OF(columns);
}

static void add_row(rbc_report *graph, const char *node, const char *to, const char *look,
                    rbc_text *label)
{
    rbc_report_add_text(graph, node);
    rbc_report_add_text(graph, to);
    rbc_report_add_text(graph, look);
    rbc_report_take_text(graph, label);
}

void rbc_graph_add_node(rbc_report *graph, const char *id, const char *look, rbc_text *label)
{
    add_row(graph, id, NULL, look, label);
}

void rbc_graph_add_edge(rbc_report *graph, const char *from, const char *to, rbc_text *label)
{
    add_row(graph, from, to, NULL, label);
}

/* A list is set flush left. */
static void add_label(rbc_text *out, const char *label)
{
    size_t length = strlen(label);
    const char *line_end = length > 0 && label[length - 1] == '\n' ? "\\l" : "\\n";
    rbc_text line = {0};
    while (*label) {
        length = strcspn(label, "\n");
        line.length = 0;
        rbc_text_add_bytes(&line, label, length);
        rbc_text_add_name(out, RBC_ESCAPE_DOT, rbc_text_string(&line));
        label += length;
        if (*label) {
            rbc_text_add(out, line_end);
            label++;
        }
    }
    out->failed |= line.failed;
    rbc_text_clear(&line);
}

void rbc_report_print_dot(const rbc_report *graph, rbc_text *out)
{
    out->failed |= graph->pool.failed;
    rbc_text_add(out, "digraph configuration {\n  rankdir=LR;\n"
                      "  node [shape=box, fontname=Helvetica, fontsize=11];\n"
                      "  edge [fontname=Helvetica, fontsize=10];\n");
    for (size_t row = 0; row < rbc_report_rows(graph) && !out->failed; row++) {
        const char *to = rbc_report_text(graph, row, "to"),
                   *look = rbc_report_text(graph, row, "look");
        rbc_text_print(out, "  %s", rbc_report_text(graph, row, "node"));
        if (to)
            rbc_text_print(out, " -> %s", to);
        rbc_text_print(out, " [%s%slabel=\"", look ? look : "", look ? ", " : "");
        add_label(out, rbc_report_text(graph, row, "label"));
        rbc_text_add(out, "\"];\n");
    }
    rbc_text_add(out, "}\n");
}
