/* Tables in memory: a catalogue and its amounts, apart by a form feed. Rows end with a line feed
 * and cells with a comma, and a cell that starts with a backtick is a number. */
#define _DEFAULT_SOURCE /* NOLINT: for strsep() */

#include "engine/api/load.h"
#include "rbc/base/escape.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void add_frame(rbc_frame **frames, const char *name, char *text)
{
    enum { MOST_COLUMNS = 50 };
    rbc_grid grid = {.is_frame = true};
    char *rows, *cell;
    for (char *row = strtok_r(text, "\n", &rows); row; row = strtok_r(NULL, "\n", &rows)) {
        if (rbc_grid_add_row(&grid, false, NULL) != RBC_OK)
            abort();
        for (int32_t column = 0; column < MOST_COLUMNS && (cell = strsep(&row, ",")); column++)
            if (rbc_grid_add_cell(&grid, column, cell + (*cell == '`'),
                                  *cell == '`' ? RBC_CELL_TYPED : 0, NULL) != RBC_OK)
                abort();
    }
    if (rbc_frames_add(frames, name, &grid, NULL) != RBC_OK)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *amounts = text;
    if (!rbc_is_utf8(text)) { /* which rbc_options_add_table() refuses */
        free(text);
        return 0;
    }
    rbc_read_options options = fuzz_options(size);
    add_frame(&options.frames, "catalogue", strsep(&amounts, "\f"));
    if (amounts) {
        add_frame(&options.frames, "amounts", amounts);
        options.amounts = "amounts";
    }
    rbc_catalog *catalog;
    if (rbc_input_load("catalogue", &options, &catalog, NULL) == RBC_OK)
        fuzz_catalog(catalog);
    rbc_frames_destroy(options.frames);
    free(text);
    return 0;
}
