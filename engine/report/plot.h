/* Line plots as SVG: panels in a grid, with axes, error bars and one legend. */
#ifndef RBC_ENGINE_REPORT_PLOT_H
#define RBC_ENGINE_REPORT_PLOT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    double x, y;  /* a point that is not finite, or not above 0 on a log axis, breaks the line */
    double error; /* half the height of its bar; 0 for none */
    double least; /* if above 0, the bar reaches no lower */
    double whole; /* if above 0, y is a share of it */
} rbc_plot_point;

typedef enum {
    RBC_PLOT_SOLID,  /* a line with markers */
    RBC_PLOT_DASHED, /* a dashed line with hollow markers, as for a baseline */
    RBC_PLOT_RULE,   /* a line with no markers, as for a threshold */
    RBC_PLOT_CROSSES /* no line, as for published figures */
} rbc_plot_style;

typedef struct {
    const char *name; /* in the legend, once for all panels; NULL to leave it out */
    int colour;       /* from 0; eight differ */
    rbc_plot_style style;
    const rbc_plot_point *points;
    int count;
} rbc_plot_series;

typedef struct {
    const char *label;
    bool logarithmic;
} rbc_plot_axis;

typedef struct {
    const char *title; /* may be NULL */
    rbc_plot_axis x, y;
    const rbc_plot_series *series;
    int count;
} rbc_plot_panel;

typedef struct {
    const char *title; /* may be NULL */
    const rbc_plot_panel *panels;
    int count;
    int columns; /* 0 puts all panels in one row */
} rbc_plot;

/* Any text is safe: it is escaped. A failed write shows in the stream's error flag. */
void rbc_plot_write(const rbc_plot *plot, FILE *svg);

#endif
