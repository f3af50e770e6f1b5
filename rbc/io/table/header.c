#include "rbc/base/text.h"
#include "rbc/io/table/row.h"

enum { SEARCHED_LINES = 100 }; /* not counting empty ones */

typedef struct {
    int64_t line;
    char separator;
    int32_t known, words, numbers, cells;
} candidate;

static bool is_better(const candidate *a, const candidate *b)
{
    if (a->known != b->known)
        return a->known > b->known;
    return a->words > b->words;
}

static candidate judge(const rbc_row *row, rbc_headings headings)
{
    candidate c = {.separator = row->separator, .cells = row->count};
    for (int32_t i = 0; i < row->count; i++) {
        const char *cell = row->cells[i];
        if (*cell == '\0')
            continue;
        bool known = headings.knows && headings.knows(headings.context, cell);
        bool is_number = !known && rbc_cell_classify(cell) == RBC_CELL_NUMBER;
        c.known += known;
        c.numbers += is_number;
        c.words += !is_number;
    }
    if (c.known == 1 && c.numbers > 0) /* as in a row of limits, which names its resource */
        c.known = 0;
    return c;
}

static bool occurs_outside_quotes(char c, const char *line, size_t length)
{
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        quoted ^= line[i] == '"';
        if (line[i] == c && !quoted)
            return true;
    }
    return false;
}

/* With whichever separator suits it best. */
static bool judge_line(rbc_row *row, const char *line, size_t length, rbc_headings headings,
                       candidate *best)
{
    *best = (candidate){0};
    for (const char *separator = "\t;,"; *separator; separator++) {
        bool is_default = *separator == ',' && best->cells <= 1;
        if (!is_default && !occurs_outside_quotes(*separator, line, length))
            continue;
        row->separator = *separator;
        if (!rbc_row_split(row, line, length))
            return false;
        candidate c = judge(row, headings);
        if (best->cells <= 1 || (c.cells > 1 && is_better(&c, best)))
            *best = c;
    }
    return true;
}

static bool is_row_of(const candidate *row, const candidate *header)
{
    return row->numbers > 0 && row->cells == header->cells;
}

/* A pipe must not be read further than it takes to answer its first row. */
static bool has_seen_enough(const candidate *best, const candidate *last, bool is_pipe)
{
    if (is_pipe)
        return best->known > 0 || (best->line != last->line && is_row_of(last, best));
    return best->known > 1 && best->line != last->line && is_row_of(last, best);
}

/* A row of data above the header would be lost without a word. */
static rbc_status check_above(const rbc_source *source, const candidate *lines,
                              const candidate *header, rbc_error *err)
{
    if (header == lines)
        return RBC_OK;
    const candidate *above = header - 1;
    if (is_row_of(above, header) && above->numbers >= above->words && above->numbers > 1)
        return rbc_source_fail(source, above->line, err, RBC_ERR_INPUT,
                               "this looks like data, but the header is below it");
    rbc_source_note(source, header->line, "this is the header; the lines above it are skipped");
    return RBC_OK;
}

/* A heading that is wrapped in its cell spreads the header over several lines. */
typedef struct {
    rbc_text *text;   /* the lines so far */
    candidate *first; /* NULL unless a quote is open */
    int64_t line;
} wrapped_row;

/* Returns where the row began if this line closes a quote that an earlier one opened, or NULL. */
static candidate *follow_quotes(wrapped_row *row, const char *line, size_t length, candidate *place)
{
    bool odd = false, starts_cell = false; /* the last quote does */
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '"') {
            odd = !odd;
            starts_cell = i == 0 || strchr(",;\t", line[i - 1]);
        }
    }
    candidate *closed = odd ? row->first : NULL;
    if (!row->first && odd && starts_cell) {
        row->first = place;
        row->line = place->line;
        row->text->length = 0;
    }
    if (row->first) {
        rbc_text_add_bytes(row->text, line, length);
        rbc_text_add(row->text, "\n");
    }
    if (closed)
        row->first = NULL;
    return closed;
}

/* The whole row takes the place of its lines, unless one of them makes a better header: the quotes
 * were then strays in titles. */
static bool join_lines(rbc_row *row, const wrapped_row *wrapped, rbc_headings headings,
                       candidate *first, candidate **last, const candidate **best)
{
    candidate whole;
    if (wrapped->text->failed ||
        !judge_line(row, wrapped->text->bytes, wrapped->text->length, headings, &whole))
        return false;
    if (*best && *best >= first) {
        if ((*best)->known > whole.known)
            return true;
        *best = NULL;
    }
    whole.line = wrapped->line;
    *first = whole;
    *last = first;
    return true;
}

static rbc_status judge_lines(rbc_source *source, rbc_headings headings, candidate *lines,
                              const candidate **best, rbc_error *err)
{
    RBC_LOCAL(rbc_row_clear) rbc_row row = {0};
    RBC_LOCAL(rbc_text_clear) rbc_text joined = {0};
    wrapped_row wrapped = {&joined, NULL, 0};
    for (candidate *next = lines; next < lines + SEARCHED_LINES;) {
        const char *line;
        size_t length;
        RBC_TRY(rbc_source_line(source, &line, &length, err));
        if (!line)
            break;
        bool judged = judge_line(&row, line, length, headings, next);
        next->line = rbc_source_line_number(source);
        candidate *first = follow_quotes(&wrapped, line, length, next);
        if (!judged || (first && !join_lines(&row, &wrapped, headings, first, &next, best)))
            return rbc_no_memory(err);
        if (next->words + next->numbers == 0)
            continue;
        if (!*best || is_better(next, *best))
            *best = next;
        if (has_seen_enough(*best, next++, rbc_source_is_pipe(source)) && !wrapped.first)
            break;
    }
    return RBC_OK;
}

static rbc_status judge_grid_rows(rbc_source *source, rbc_headings headings, candidate *lines,
                                  const candidate **best, rbc_error *err)
{
    RBC_LOCAL(rbc_row_clear) rbc_row row = {.separator = '\t'};
    for (candidate *next = lines; next < lines + SEARCHED_LINES; next++) {
        RBC_TRY(rbc_row_read(&row, source, err));
        if (row.count == 0)
            break;
        bool is_frame = rbc_source_grid(source)->is_frame;
        *next = is_frame ? (candidate){.separator = row.separator} : judge(&row, headings);
        next->line = row.line;
        if (!*best || is_better(next, *best))
            *best = next;
        if (is_frame || has_seen_enough(*best, next, false))
            break;
    }
    return RBC_OK;
}

rbc_status rbc_find_header(rbc_source *source, rbc_headings headings, int64_t *line,
                           char *separator, rbc_error *err)
{
    candidate lines[SEARCHED_LINES];
    const candidate *best = NULL;
    rbc_source_rewind(source);
    RBC_TRY(rbc_source_grid(source) ? judge_grid_rows(source, headings, lines, &best, err)
                                    : judge_lines(source, headings, lines, &best, err));
    if (!best)
        return rbc_fail(err, RBC_ERR_INPUT, "%s:1: the file is empty", rbc_source_name(source));
    *line = best->line;
    *separator = best->separator;
    /* In a single column, `1,5` is two cells unless the user says otherwise. */
    if (best->cells == 1 && !rbc_source_grid(source) &&
        rbc_source_options(source)->decimal == RBC_DECIMAL_COMMA)
        *separator = ';';
    return check_above(source, lines, best, err);
}
