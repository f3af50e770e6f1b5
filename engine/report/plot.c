#include "engine/report/plot.h"

#include "engine/report/plot_scale.h"
#include "rbc/base/escape.h"

#include <math.h>
#include <string.h>

/* In pixels. */
enum {
    AREA_WIDTH = 330,
    AREA_HEIGHT = 250,
    LEFT = 72,
    RIGHT = 24,
    TOP = 34,
    BOTTOM = 52,
    PANEL_WIDTH = LEFT + AREA_WIDTH + RIGHT,
    PANEL_HEIGHT = TOP + AREA_HEIGHT + BOTTOM,
    TITLE_HEIGHT = 28,
    LEGEND_LINE = 20,
    SAMPLE_WIDTH = 30,
    FONT_SIZE = 12,
    TITLE_SIZE = 15,
    LETTER_WIDTH = 7 /* a generous mean: the viewer chooses the font */
};

/* Mostly Okabe and Ito's, which colour-blind readers can tell apart. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#555555", "#882255"};

typedef struct {
    FILE *svg;
    rbc_scale x, y;
} frame;

static const char *colour_of(const rbc_plot_series *series)
{
    return colours[(unsigned)series->colour % (sizeof colours / sizeof *colours)];
}

static void write_text(FILE *svg, double x, double y, const char *attributes, const char *text)
{
    if (!text)
        return;
    fprintf(svg, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    rbc_write_escaped(svg, RBC_ESCAPE_XML, text);
    fputs("</text>\n", svg);
}

static bool is_visible(rbc_plot_point point, bool log_x, bool log_y)
{
    return isfinite(point.x) && isfinite(point.y) && (!log_x || point.x > 0) &&
           (!log_y || point.y > 0);
}

static double bar_of(rbc_plot_point point)
{
    return isfinite(point.error) ? fabs(point.error) : 0;
}

static double foot_of(rbc_plot_point point)
{
    double foot = point.y - bar_of(point);
    return point.least > 0 ? fmax(foot, point.least) : foot;
}

static frame frame_for(const rbc_plot_panel *panel, FILE *svg)
{
    double left = INFINITY, right = -INFINITY, bottom = INFINITY, top = -INFINITY;
    double least = 0, whole = 0;
    for (int s = 0; s < panel->count; s++)
        for (int i = 0; i < panel->series[s].count; i++) {
            rbc_plot_point point = panel->series[s].points[i];
            if (!is_visible(point, panel->x.logarithmic, panel->y.logarithmic))
                continue;
            double foot = foot_of(point);
            left = fmin(left, point.x);
            right = fmax(right, point.x);
            bottom = fmin(bottom, panel->y.logarithmic && foot <= 0 ? point.y : foot);
            top = fmax(top, point.y + bar_of(point));
            least = fmax(least, point.least);
            whole = fmax(whole, point.whole);
        }
    /* A level line would be centred, on an axis that shows values which cannot be. */
    if (bottom == top && whole > 0) {
        bottom = 0;
        top = whole;
    } else if (bottom == top && top == least) {
        top *= 1.01; /* as much room as a centred line has above it */
    }
    return (frame){svg, rbc_scale_covering(left, right, panel->x.logarithmic),
                   rbc_scale_covering(bottom, top, panel->y.logarithmic)};
}

static double across(const frame *f, double x)
{
    return AREA_WIDTH * rbc_scale_share(&f->x, x);
}

static double down(const frame *f, double y)
{
    return AREA_HEIGHT * (1 - rbc_scale_share(&f->y, y));
}

static void write_axes(const frame *f, const rbc_plot_panel *panel)
{
    char number[32];
    for (int i = 0; i < f->x.tick_count; i++) {
        double x = across(f, f->x.ticks[i]);
        fprintf(f->svg, "<path d=\"M%.1f 0V%d\" stroke=\"#e4e4e4\"/>\n", x, AREA_HEIGHT);
        snprintf(number, sizeof number, "%.7g", f->x.ticks[i]);
        write_text(f->svg, x, AREA_HEIGHT + 18, "text-anchor=\"middle\"", number);
    }
    for (int i = 0; i < f->y.tick_count; i++) {
        double y = down(f, f->y.ticks[i]);
        fprintf(f->svg, "<path d=\"M0 %.1fH%d\" stroke=\"#e4e4e4\"/>\n", y, AREA_WIDTH);
        snprintf(number, sizeof number, "%.7g", f->y.ticks[i]);
        write_text(f->svg, -8, y + 4, "text-anchor=\"end\"", number);
    }
    fprintf(f->svg, "<path d=\"M0 0V%dH%d\" fill=\"none\" stroke=\"#333\"/>\n", AREA_HEIGHT,
            AREA_WIDTH);
    write_text(f->svg, AREA_WIDTH / 2.0, -12, "text-anchor=\"middle\" font-weight=\"bold\"",
               panel->title);
    write_text(f->svg, AREA_WIDTH / 2.0, AREA_HEIGHT + 38, "text-anchor=\"middle\"",
               panel->x.label);
    write_text(f->svg, -AREA_HEIGHT / 2.0, 18 - LEFT,
               "text-anchor=\"middle\" transform=\"rotate(-90)\"", panel->y.label);
}

static void begin_series(FILE *svg, const rbc_plot_series *series)
{
    fprintf(svg, "<g stroke=\"%s\" stroke-width=\"1.5\" fill=\"%s\">\n", colour_of(series),
            series->style == RBC_PLOT_SOLID ? colour_of(series) : "white");
}

static void begin_line(FILE *svg, rbc_plot_style style)
{
    fprintf(svg, "<path fill=\"none\"%s d=\"",
            style == RBC_PLOT_DASHED ? " stroke-dasharray=\"5 3\"" : "");
}

static void write_marker(FILE *svg, rbc_plot_style style, double x, double y)
{
    if (style == RBC_PLOT_CROSSES)
        fprintf(svg, "<path d=\"M%.1f %.1fl7 7m0-7l-7 7\"/>\n", x - 3.5, y - 3.5);
    else if (style != RBC_PLOT_RULE)
        fprintf(svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"/>\n", x, y);
}

static void write_line(const frame *f, const rbc_plot_series *series)
{
    begin_line(f->svg, series->style);
    bool joined = false;
    for (int i = 0; i < series->count; i++) {
        rbc_plot_point point = series->points[i];
        bool visible = is_visible(point, f->x.logarithmic, f->y.logarithmic);
        if (visible)
            fprintf(f->svg, "%c%.1f %.1f", joined ? 'L' : 'M', across(f, point.x),
                    down(f, point.y));
        joined = visible;
    }
    fputs("\"/>\n", f->svg);
}

static void write_series(const frame *f, const rbc_plot_series *series)
{
    begin_series(f->svg, series);
    if (series->style != RBC_PLOT_CROSSES)
        write_line(f, series);
    for (int i = 0; i < series->count; i++) {
        rbc_plot_point point = series->points[i];
        if (!is_visible(point, f->x.logarithmic, f->y.logarithmic))
            continue;
        double x = across(f, point.x);
        if (bar_of(point) > 0)
            fprintf(f->svg, "<path stroke-width=\"1\" d=\"M%.1f %.1fh6m-3 0V%.1fm-3 0h6\"/>\n",
                    x - 3, down(f, point.y + bar_of(point)), down(f, foot_of(point)));
        write_marker(f->svg, series->style, x, down(f, point.y));
    }
    fputs("</g>\n", f->svg);
}

static void write_panel(FILE *svg, const rbc_plot_panel *panel, int x, int y)
{
    frame f = frame_for(panel, svg);
    fprintf(svg, "<g transform=\"translate(%d %d)\">\n", x + LEFT, y + TOP);
    write_axes(&f, panel);
    for (int s = 0; s < panel->count; s++)
        write_series(&f, &panel->series[s]);
    fputs("</g>\n", svg);
}

static bool is_first_of_its_name(const rbc_plot *plot, const rbc_plot_series *series)
{
    for (int p = 0; series->name && p < plot->count; p++)
        for (int s = 0; s < plot->panels[p].count; s++) {
            const rbc_plot_series *other = &plot->panels[p].series[s];
            if (other->name && strcmp(other->name, series->name) == 0)
                return other == series;
        }
    return false;
}

static void write_legend_entry(FILE *svg, const rbc_plot_series *series, int x, int y)
{
    begin_series(svg, series);
    if (series->style != RBC_PLOT_CROSSES) {
        begin_line(svg, series->style);
        fprintf(svg, "M%d %dh%d\"/>\n", x, y, SAMPLE_WIDTH);
    }
    write_marker(svg, series->style, x + SAMPLE_WIDTH / 2.0, y);
    fputs("</g>\n", svg);
    write_text(svg, x + SAMPLE_WIDTH + 6, y + 4, "text-anchor=\"start\"", series->name);
}

/* Flows the entries into lines, and returns their height. Without `svg` it only measures. */
static int lay_out_legend(const rbc_plot *plot, int width, int top, FILE *svg)
{
    int x = LEFT;
    int lines = 1;
    for (int p = 0; p < plot->count; p++)
        for (int s = 0; s < plot->panels[p].count; s++) {
            const rbc_plot_series *series = &plot->panels[p].series[s];
            if (!is_first_of_its_name(plot, series))
                continue;
            int needed = SAMPLE_WIDTH + 20 + LETTER_WIDTH * (int)strlen(series->name);
            if (x > LEFT && x + needed > width) {
                x = LEFT;
                lines++;
            }
            if (svg)
                write_legend_entry(svg, series, x, top + lines * LEGEND_LINE - LEGEND_LINE / 2);
            x += needed;
        }
    return lines * LEGEND_LINE + LEGEND_LINE / 2;
}

/* A long title is set smaller, so that it is not cut off. */
static void write_title(FILE *svg, int width, const char *title)
{
    double fitting = (double)FONT_SIZE * width / (LETTER_WIDTH * (rbc_terminal_width(title) + 2));
    char attributes[64];
    snprintf(attributes, sizeof attributes, "text-anchor=\"middle\" font-size=\"%.1f\"",
             fmin(TITLE_SIZE, fitting));
    write_text(svg, width / 2.0, 22, attributes, title);
}

void rbc_plot_write(const rbc_plot *plot, FILE *svg)
{
    int columns = plot->columns > 0 ? plot->columns : plot->count > 0 ? plot->count : 1;
    int width = columns * PANEL_WIDTH;
    int top = plot->title ? TITLE_HEIGHT : 0;
    int bottom = top + (plot->count + columns - 1) / columns * PANEL_HEIGHT;
    int height = bottom + lay_out_legend(plot, width, bottom, NULL);
    fprintf(svg,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"%d\" fill=\"#222\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            width, height, width, height, FONT_SIZE);
    if (plot->title)
        write_title(svg, width, plot->title);
    for (int p = 0; p < plot->count; p++)
        write_panel(svg, &plot->panels[p], p % columns * PANEL_WIDTH,
                    top + p / columns * PANEL_HEIGHT);
    lay_out_legend(plot, width, bottom, svg);
    fputs("</svg>\n", svg);
}
