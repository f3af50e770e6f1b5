#include "engine/report/plot.h"
#include "engine/report/plot_scale.h"
#include "rbc/base/random.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

START_TEST(a_scale_covers_its_data_with_a_few_rising_ticks)
{
    rbc_random random = {1};
    bool logarithmic = _i;
    for (int trial = 0; trial < 2000; trial++) {
        double low =
            pow(10, 16 * rbc_random_unit(&random) - 8) * (logarithmic || trial % 2 ? 1 : -1);
        double high =
            trial % 10 ? low + fabs(low) * pow(10, 12 * rbc_random_unit(&random) - 7) : low;
        rbc_scale scale = rbc_scale_covering(low, high, logarithmic);
        double slack = 1e-8 * (scale.high - scale.low);
        bool sound = scale.tick_count >= 2 && scale.tick_count <= 11 && scale.low <= low + slack &&
                     scale.high >= high - slack;
        for (int i = 1; i < scale.tick_count; i++)
            sound &= scale.ticks[i - 1] < scale.ticks[i];
        if (!sound)
            ck_abort_msg("%.17g to %.17g", low, high);
    }
}
END_TEST

/* The caller frees it. */
static char *plot_of(rbc_plot_point point)
{
    const rbc_plot_series series = {NULL, 0, RBC_PLOT_SOLID, &point, 1};
    const rbc_plot_panel panel = {NULL, {"x", false}, {"y", false}, &series, 1};
    char *svg;
    size_t size;
    FILE *stream = open_memstream(&svg, &size);
    rbc_plot_write(&(rbc_plot){.panels = &panel, .count = 1}, stream);
    fclose(stream);
    return svg;
}

START_TEST(names_stay_text_and_points_that_cannot_be_drawn_are_left_out)
{
    const rbc_plot_point points[] = {
        {0, 1, .error = 0}, {1, 2, .error = NAN}, {10, NAN, .error = 0}, {100, 3, .error = 0.5}};
    const rbc_plot_series series[] = {{"a<b&c", 0, RBC_PLOT_SOLID, points, 4}};
    const rbc_plot_panel panels[] = {{"</svg>", {"x", true}, {"y", false}, series, 1}, {0}};
    char *svg;
    size_t size;
    FILE *stream = open_memstream(&svg, &size);
    rbc_plot_write(&(rbc_plot){.panels = panels, .count = 2}, stream);
    fclose(stream);
    ck_assert_ptr_nonnull(strstr(svg, ">a&lt;b&amp;c<"));
    ck_assert_ptr_eq(strstr(svg, "</svg>"), svg + size - strlen("</svg>\n"));
    ck_assert(!strstr(svg, "nan") && !strstr(svg, "inf"));
    int markers = 0;
    for (const char *at = svg; (at = strstr(at + 1, "<circle"));)
        markers++;
    ck_assert_int_eq(markers, 3); /* two points and the legend's */
    free(svg);
}
END_TEST

START_TEST(a_bar_and_its_axis_stop_at_the_least_possible_value)
{
    char *svg = plot_of((rbc_plot_point){1, 2, 30, .least = _i});
    bool has_negative_tick = strstr(svg, ">-");
    ck_assert_int_eq(has_negative_tick, _i == 0);
    free(svg);
}
END_TEST

START_TEST(a_level_line_gets_no_ticks_that_cannot_be_reached)
{
    char *share = plot_of((rbc_plot_point){50, 100, .whole = 100});
    ck_assert(strstr(share, ">0<") && strstr(share, ">100<") && !strstr(share, ">101<"));
    char *ratio = plot_of((rbc_plot_point){50, 1, .least = 1});
    ck_assert(strstr(ratio, ">1<") && strstr(ratio, ">1.01<") && !strstr(ratio, ">0.9"));
    free(share);
    free(ratio);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("plot");
    TCase *cases = tcase_create("plot");
    tcase_add_loop_test(cases, a_scale_covers_its_data_with_a_few_rising_ticks, 0, 2);
    tcase_add_test(cases, names_stay_text_and_points_that_cannot_be_drawn_are_left_out);
    tcase_add_loop_test(cases, a_bar_and_its_axis_stop_at_the_least_possible_value, 0, 2);
    tcase_add_test(cases, a_level_line_gets_no_ticks_that_cannot_be_reached);
    suite_add_tcase(suite, cases);
    return suite;
}
