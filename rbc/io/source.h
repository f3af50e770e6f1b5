/* Input from a file, a pipe or memory. It is text, in whichever encoding it was saved and gzipped
 * or not, or else the typed cells of a sheet or a frame. */
#ifndef RBC_IO_SOURCE_H
#define RBC_IO_SOURCE_H

#include "rbc/base/number.h"
#include "rbc/io/cell/cell.h"
#include "rbc/io/frame.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RBC_MAX_LINE = 1 << 25 }; /* bytes */

typedef enum { RBC_HIDDEN_REFUSE, RBC_HIDDEN_KEEP, RBC_HIDDEN_SKIP } rbc_hidden;

typedef struct {
    const char *const *items;
    int count;
} rbc_strings;

/* What every reader takes. All zeros are the defaults, and so is a NULL pointer. */
typedef struct {
    rbc_decimal decimal;
    const char *encoding; /* a name that iconv knows, or NULL; only read while opening */
    rbc_notes notes;
    bool (*abandoned)(void); /* asked now and then while a pipe is silent; may be NULL */

    /* See docs/use/sheets.md. The strings must outlive whatever reads with them. */
    rbc_strings columns;    /* each ROLE=HEADING */
    rbc_strings conditions; /* each like HEADING<=VALUE */
    rbc_strings sheets, demand_sheets;
    rbc_strings units;            /* each HEADING=UNIT */
    rbc_strings divisible;        /* patterns of components */
    rbc_strings needs;            /* each like RESOURCE<=AMOUNT */
    const char *amounts, *limits; /* paths, or NULL */
    rbc_frame *frames;
    rbc_hidden hidden;
    int kilobyte; /* 1000 or 1024; 0 if it is not known */
    bool skip_unpriced;
    bool more_tables; /* follow this one, which a --column or --where may be meant for */
} rbc_read_options;

typedef struct rbc_source rbc_source;

/* The path "-" is standard input, and that of a frame is the frame. A workbook gives its first
 * sheet. Other files that are no text are refused by name. */
rbc_status rbc_source_open(const char *path, const rbc_read_options *options, rbc_source **out,
                           rbc_error *err);
/* Likewise for the first of `sheets`, if there are any. */
rbc_status rbc_source_open_sheet(const char *path, rbc_strings sheets,
                                 const rbc_read_options *options, rbc_source **out, rbc_error *err);
/* Copies the bytes. `name` stands for the path in messages. */
rbc_status rbc_source_from_memory(const char *name, const void *bytes, size_t size,
                                  const rbc_read_options *options, rbc_source **out,
                                  rbc_error *err);
void rbc_source_close(rbc_source *source); /* accepts NULL */

static inline void rbc_source_release(rbc_source **source)
{
    rbc_source_close(*source);
}

#define RBC_LOCAL_SOURCE(name) RBC_LOCAL(rbc_source_release) rbc_source *(name) = NULL

/* The cells of a sheet or frame, which has no text; or NULL. */
const rbc_grid *rbc_source_grid(const rbc_source *source);
/* Moves to the next row of those, whose number is the line's. False after the last. */
bool rbc_source_next_row(rbc_source *source);

/* Moves a workbook to the start of another sheet. No table or twin may be open on it. */
rbc_status rbc_source_turn_to(rbc_source *source, const char *sheet, rbc_error *err);

/* Drops all later notes, for a reader that goes over the text again. */
void rbc_source_mute(rbc_source *source);

/* For messages. In a workbook the name is FILE[SHEET], and lasts until the next sheet. */
const char *rbc_source_name(const rbc_source *source);
const char *rbc_source_file(const rbc_source *source);
const rbc_read_options *rbc_source_options(const rbc_source *source);

/* The next line as UTF-8, without its end and NOT terminated; `*line` is NULL after the last.
 * It lasts until the next call. Never waits for more than that line. */
rbc_status rbc_source_line(rbc_source *source, const char **line, size_t *length, rbc_error *err);

/* Whether the file ends in that line, with no line end. */
bool rbc_source_line_is_open(const rbc_source *source);

/* For formats whose lines have any length: the next UTF-8, up to and including a line end or
 * `stop` if one comes soon. `*length` is 0 at the end. */
rbc_status rbc_source_piece(rbc_source *source, char stop, const char **piece, size_t *length,
                            rbc_error *err);

/* Of the line or piece last returned, from 1. */
int64_t rbc_source_line_number(const rbc_source *source);

/* Starts again. A pipe allows it too, by keeping what it has read until rbc_source_stream(). */
void rbc_source_rewind(rbc_source *source);
void rbc_source_stream(rbc_source *source);

/* Reads all of a pipe into memory, after which it is as good as a file. */
rbc_status rbc_source_hold(rbc_source *source, rbc_error *err);
bool rbc_source_is_pipe(const rbc_source *source);

/* Whether a whole line has arrived that holds a digit and no quote: a row that needs no wait. */
bool rbc_source_has_plain_line(const rbc_source *source);

/* A second reader from the start, for any but a pipe. It must be closed before `source`. */
rbc_status rbc_source_twin(const rbc_source *source, const rbc_read_options *options,
                           rbc_source **out, rbc_error *err);

/* Says, once for the file, that rbc_number_parse_printed() took `written` for `value`. */
void rbc_source_note_fraction(rbc_source *source, int64_t line, const char *written,
                              rbc_number value);

/* Sets "FILE:LINE: message". The message may be the one that `err` holds. */
void rbc_error_at(rbc_error *err, const char *file, int64_t line, const char *message);

/* If `status` is a failure, puts that place before its message. */
static inline rbc_status rbc_locate(const char *file, int64_t line, rbc_status status,
                                    rbc_error *err)
{
    if (status != RBC_OK && err)
        rbc_error_at(err, file, line, err->message);
    return status;
}

#define rbc_source_fail(source, line, err, status, ...) \
    (rbc_locate(rbc_source_name(source), line, rbc_fail(err, status, __VA_ARGS__), err), (status))

void rbc_source_note(const rbc_source *source, int64_t line, const char *format, ...) RBC_PRINTF(3);

#endif
