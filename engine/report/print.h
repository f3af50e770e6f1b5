/* The formats of output, and how a report is written in each. */
#ifndef RBC_ENGINE_REPORT_PRINT_H
#define RBC_ENGINE_REPORT_PRINT_H

#include "engine/report/report.h"

/* --format has no name for a workbook. */
typedef enum {
    RBC_FORMAT_TEXT,
    RBC_FORMAT_CSV,
    RBC_FORMAT_JSON,
    RBC_FORMAT_ORDER,
    RBC_FORMAT_DOT,
    RBC_FORMAT_HTML,
    RBC_FORMAT_WORKBOOK
} rbc_output_format;

/* Sets of formats, with a bit for each. */
enum {
    RBC_ROW_FORMATS = 1 << RBC_FORMAT_TEXT | 1 << RBC_FORMAT_CSV | 1 << RBC_FORMAT_JSON,
    RBC_NAMED_FORMATS = RBC_ROW_FORMATS | 1 << RBC_FORMAT_HTML,
    RBC_REPORT_FORMATS = RBC_NAMED_FORMATS | 1 << RBC_FORMAT_WORKBOOK,
    RBC_ALL_FORMATS = RBC_REPORT_FORMATS | 1 << RBC_FORMAT_ORDER | 1 << RBC_FORMAT_DOT
};

/* The format that is named, else that of the path's extension, else the first of those `offered`.
 * Both may be NULL. A path that promises another format than it would get is refused. */
rbc_status rbc_output_format_of(const char *name, const char *path, unsigned offered,
                                rbc_output_format *out, rbc_error *err);

/* `format` is one of RBC_REPORT_FORMATS. JSON has an object on a line for each row. */
rbc_status rbc_report_print(const rbc_report *report, rbc_output_format format, rbc_text *out,
                            rbc_error *err);

/* The parts of that, for output that comes in pieces. Lack of memory shows in `out`. */
void rbc_report_print_text(const rbc_report *report, rbc_text *out);
void rbc_report_print_csv_heading(const rbc_report *report, rbc_text *out);
void rbc_report_print_csv_rows(const rbc_report *report, rbc_text *out);
void rbc_report_print_html(const rbc_report *report, rbc_text *out); /* a table, with no page */
/* A sheet for each, under its name. */
rbc_status rbc_report_print_workbook(const rbc_report *reports, const char *const *names, int count,
                                     rbc_text *out, rbc_error *err);

/* A graph is a report with a row for each node and each edge (dot.c). `look` has attributes for
 * Graphviz, or is NULL. Labels are cleared, and a list is one whose last line ends too. */
rbc_report rbc_graph_report(void);
void rbc_graph_add_node(rbc_report *graph, const char *id, const char *look, rbc_text *label);
void rbc_graph_add_edge(rbc_report *graph, const char *from, const char *to, rbc_text *label);
void rbc_report_print_dot(const rbc_report *graph, rbc_text *out);

rbc_status rbc_text_write(const rbc_text *text, FILE *stream, rbc_error *err); /* and flushes */

/* An exact number as people read it: a decimal, with ~ before it if that is rounded. */
void rbc_text_add_readable(rbc_text *out, const char *exact, double value);

/* A page of HTML that needs no other file, no network and no script (html.c). It is well-formed XML
 * too. */

enum { RBC_HTML_COLOURS = 8 }; /* the classes c0, c1 and so on */

/* Its style bears only on what lies between these two, so a notebook can take both into its page.
 */
void rbc_html_begin(rbc_text *out, const char *title);
void rbc_html_end(rbc_text *out);

static inline void rbc_html_text(rbc_text *out, const char *text)
{
    rbc_text_add_name(out, RBC_ESCAPE_XML, text);
}

/* As in <h3>text</h3>. */
void rbc_html_element(rbc_text *out, const char *tag, const char *text);

#endif
