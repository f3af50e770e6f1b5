/* An MPS or LP file, written again for GLPK's readers.
 *
 * They know one dialect of each format, and round every number to a double. So the transcript is in
 * that dialect, line for line, and each number in it is a ticket that is redeemed for the number
 * as written. Tickets start at 2: a 0 or 1 that comes back is a default of GLPK's own.
 *
 * GLPK finds each name in a tree, which is slow once it outgrows the cache. The rows of an LP file
 * name their variables in no order, so they are cut into pieces, each a small file in itself.
 * Each later section starts a piece too, so that the sections may come in any order. */
#ifndef RBC_ENGINE_GLPK_TRANSCRIPT_H
#define RBC_ENGINE_GLPK_TRANSCRIPT_H

#include "rbc/base/text.h"
#include "rbc/io/source.h"

#define RBC_FIRST_TICKET 2
#define RBC_TICKET_LIMIT (INT64_C(1) << 26)
/* GLPK adds a range to a right-hand side. With the range's ticket so scaled, both can be told. */
#define RBC_RANGE_SCALE (2 * RBC_TICKET_LIMIT)

/* Starts the name of a column whose cost is a constant of the objective. */
#define RBC_CONSTANT_COLUMN "~k"
/* The one row, which is empty, of a piece that needs none. */
#define RBC_FILLER_ROW "~f"
/* The columns whose coefficients are the first sides of rows such as `1 <= x + y <= 2`. */
#define RBC_LOWER_COLUMN "~l"
#define RBC_UPPER_COLUMN "~u"

typedef struct {
    size_t start; /* of its digits in `numerals`; the sign stays on the ticket */
    int64_t line;
} rbc_ticket;

typedef struct {
    size_t start;       /* in `text` */
    int64_t line_shift; /* from a line of the piece to that of the source */
} rbc_piece;

/* Starts as zeros but for `source` and `is_mps`. */
typedef struct {
    rbc_source *source;
    bool is_mps;
    rbc_text line, text, numerals;
    rbc_ticket *tickets;
    size_t ticket_count, ticket_room;
    rbc_piece *pieces;
    size_t piece_count, piece_room;

    /* What GLPK's MPS reader is not told. */
    bool maximizing;
    bool negated;         /* the objective is the negative of the one that was maximised */
    bool constant_as_rhs; /* and not as its negative, which all but GLPK write */
} rbc_transcript;

void rbc_transcript_clear(rbc_transcript *transcript);

rbc_status rbc_transcribe_mps(rbc_transcript *transcript, rbc_error *err);
rbc_status rbc_transcribe_lp(rbc_transcript *transcript, rbc_error *err);

/* What is added from now on is a new piece, whose first line stands for `line` of the source. */
void rbc_transcript_start_piece(rbc_transcript *transcript, int64_t line);

/* The next line of the source, with plain spaces for those of a web page; NULL after the last. */
rbc_status rbc_transcript_line(rbc_transcript *transcript, const char **line, size_t *length,
                               rbc_error *err);

/* These add a space, and then the name or ticket. Bytes that GLPK would not take become `~XX`. */
void rbc_transcript_add_name(rbc_transcript *transcript, const char *name, size_t length);
rbc_status rbc_transcript_add_number(rbc_transcript *transcript, const char *number, size_t length,
                                     int64_t scale, rbc_error *err);

/* Undoes `~XX`, in place. */
void rbc_transcript_restore(char *text);

/* A failure at the line that is being read. */
void rbc_transcript_locate(const rbc_transcript *transcript, rbc_error *err);
#define rbc_transcript_fail(transcript, err, ...) \
    (rbc_error_set(err, __VA_ARGS__), rbc_transcript_locate(transcript, err), RBC_ERR_INPUT)

#endif
