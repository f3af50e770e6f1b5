/* CPLEX LP, as the well-known solvers write it, into GLPK's dialect of it. */
#include "engine/glpk/transcript.h"

#include <strings.h>

enum { PIECE_BYTES = 1 << 13 };

/* GLPK takes no empty objective, and no empty list of constraints. */
#define NO_TERM " 0 " RBC_CONSTANT_COLUMN
#define FILLER " " RBC_FILLER_ROW ":" NO_TERM " >= 0"

typedef enum { START, OBJECTIVE, CONSTRAINTS, BOUNDS, TYPES, UNSUPPORTED, END } section;

typedef struct {
    const char *spellings; /* each between bars */
    const char *word;      /* GLPK's */
    section section;
} keyword;

static const keyword keywords[] = {
    {"|min|minimize|minimise|minimum|", "minimize", OBJECTIVE},
    {"|max|maximize|maximise|maximum|", "maximize", OBJECTIVE},
    {"|subject to|such that|st|s.t.|st.|", "subject to", CONSTRAINTS},
    {"|bound|bounds|", "bounds", BOUNDS},
    {"|gen|general|generals|int|integer|integers|", "general", TYPES},
    {"|bin|binary|binaries|", "binary", TYPES},
    {"|semi|semis|semi-continuous|sos|general constraints|lazy constraints|", "", UNSUPPORTED},
    {"|end|", "end", END},
};

typedef struct {
    rbc_transcript *out;
    const char *next, *end; /* the rest of the line */
    section section;
    const keyword *opening; /* of that section */
    size_t keyword_indent;  /* a word further in than the first keyword is a name */
    int64_t line_ends;      /* held back, so that a constant's column can join its line */
    bool has_term, has_variable, has_constraint, after_number, after_side;
    bool in_row, after_sense;
    char last; /* the start of the token before */
    int constants;
} transcriber;

static bool is_digit(const transcriber *t, const char *at)
{
    return at < t->end && *at >= '0' && *at <= '9';
}

static bool is_one_of(const transcriber *t, const char *at, const char *set)
{
    return at < t->end && strchr(set, *at);
}

static const char *skip(const transcriber *t, const char *at, const char *set)
{
    while (is_one_of(t, at, set))
        at++;
    return at;
}

/* Takes the longest keyword that the line starts with, unless it is a row's label. */
static const keyword *take_keyword(transcriber *t)
{
    const keyword *found = NULL;
    const char *after = t->next;
    for (size_t k = 0; k < sizeof keywords / sizeof *keywords; k++) {
        if ((keywords[k].section == OBJECTIVE) != (t->section == START))
            continue;
        for (const char *word = keywords[k].spellings + 1; *word; word = strchr(word, '|') + 1) {
            size_t length = strcspn(word, "|");
            if (length > (size_t)(t->end - t->next) || strncasecmp(t->next, word, length) != 0)
                continue;
            const char *end = t->next + length, *rest = skip(t, end, " \t");
            if (end > after && (rest > end || rest == t->end) && !is_one_of(t, rest, ":<>=")) {
                found = &keywords[k];
                after = end;
            }
        }
    }
    t->next = after;
    return found;
}

static void end_lines(transcriber *t)
{
    for (; t->line_ends > 0; t->line_ends--)
        rbc_text_add(&t->out->text, "\n");
}

/* GLPK knows no constant in the objective, so one becomes the cost of a column. */
static void close_constant(transcriber *t)
{
    if (t->section == OBJECTIVE && t->after_number)
        rbc_text_print(&t->out->text, " " RBC_CONSTANT_COLUMN "%d", ++t->constants);
    t->after_number = false;
}

static bool piece_is_full(const transcriber *t)
{
    const rbc_transcript *out = t->out;
    return !out->text.failed &&
           out->text.length - out->pieces[out->piece_count - 1].start >= PIECE_BYTES;
}

/* Ends the piece, and starts the next in the section of `word`, on the line that is being read. */
static void cut_piece(transcriber *t, const keyword *word)
{
    rbc_text *text = &t->out->text;
    if (t->section == OBJECTIVE)
        rbc_text_add(text, "\nsubject to");
    if (!t->has_constraint)
        rbc_text_add(text, FILLER);
    end_lines(t);
    rbc_text_add(text, "\nend\n");
    t->has_constraint = word->section != CONSTRAINTS;
    int64_t line = rbc_source_line_number(t->out->source);
    rbc_transcript_start_piece(t->out, line - 1 - t->has_constraint);
    rbc_text_add(text, "minimize" NO_TERM "\n");
    if (t->has_constraint)
        rbc_text_add(text, "subject to" FILLER "\n");
    rbc_text_add(text, word->word);
}

static rbc_status start_section(transcriber *t, const keyword *word, rbc_error *err)
{
    if (t->in_row)
        return rbc_transcript_fail(t->out, err, "the row above has no right-hand side");
    close_constant(t);
    if (t->section == OBJECTIVE && !t->has_term)
        rbc_text_add(&t->out->text, NO_TERM);
    if (t->section == START) {
        end_lines(t);
        rbc_text_add(&t->out->text, word->word);
    } else {
        cut_piece(t, word);
    }
    t->opening = word;
    t->section = word->section;
    t->has_variable = false;
    return RBC_OK;
}

static const char *end_of_number(const transcriber *t)
{
    const char *at = skip(t, t->next, "0123456789.");
    if (!is_one_of(t, at, "eE"))
        return at;
    const char *exponent = at + 1 + is_one_of(t, at + 1, "+-");
    return is_digit(t, exponent) ? skip(t, exponent, "0123456789") : at;
}

/* Gurobi's names hold brackets, and anything between them: x[0,a-b]. */
static const char *end_of_name(const transcriber *t)
{
    const char *at = t->next;
    for (int depth = 0; at < t->end && !strchr(depth > 0 ? " \t" : " \t+-<>=:*^", *at); at++)
        depth += (*at == '[') - (*at == ']');
    return at;
}

/* GLPK knows no row with two sides, so the first becomes the coefficient of a column. */
static rbc_status close_first_side(transcriber *t, rbc_error *err)
{
    const char *start = t->next;
    t->next = skip(t, start, "<>=");
    bool lower = memchr(start, '<', t->next - start), upper = memchr(start, '>', t->next - start);
    if (!t->after_number || lower == upper)
        return rbc_transcript_fail(t->out, err, "a row starts with its variables");
    rbc_text_add(&t->out->text, lower ? " " RBC_LOWER_COLUMN : " " RBC_UPPER_COLUMN);
    t->after_number = false;
    t->after_side = true;
    return RBC_OK;
}

/* A row with no label is named after its line. GLPK would do so too, but by the piece's lines. */
static void start_row(transcriber *t)
{
    end_lines(t);
    const char *end = end_of_name(t), *colon = skip(t, end, " \t");
    if (end > t->next && is_one_of(t, colon, ":")) {
        rbc_transcript_add_name(t->out, t->next, end - t->next);
        t->next = colon + 1;
    } else {
        rbc_text_add(&t->out->text, " r.");
        rbc_text_add_integer(&t->out->text, rbc_source_line_number(t->out->source), 1);
    }
    rbc_text_add(&t->out->text, ":");
    t->in_row = t->has_constraint = true;
    t->after_number = false;
}

/* Scripts write `x + -2 y`. */
static void add_signs(transcriber *t)
{
    bool negative = false;
    for (; is_one_of(t, t->next, "+- \t"); t->next++)
        negative ^= *t->next == '-';
    rbc_text_add(&t->out->text, negative ? " -" : " +");
}

static bool is_infinity(const transcriber *t)
{
    size_t length = end_of_name(t) - t->next;
    return (length == 3 || length == 8) && strncasecmp(t->next, "infinity", length) == 0;
}

static rbc_status add_token(transcriber *t, rbc_error *err)
{
    const char *start = t->next;
    if (t->section == START)
        return rbc_transcript_fail(t->out, err,
                                   "expected Minimize or Maximize; only CPLEX LP files are read");
    if (t->section == UNSUPPORTED)
        return rbc_transcript_fail(t->out, err,
                                   "'%.*s' is in a section that is not supported: "
                                   "only plain integer variables and linear rows are",
                                   (int)(end_of_name(t) - start), start);
    if (t->section == CONSTRAINTS && !t->in_row) {
        start_row(t);
        return RBC_OK;
    }
    if (strchr("[*^", *start))
        return rbc_transcript_fail(t->out, err, "'%c' has no place in a linear model", *start);
    if (t->section == CONSTRAINTS && strchr("<>=", *start) && !t->has_variable)
        return close_first_side(t, err);
    if (strchr("+-", *start))
        close_constant(t);
    else if (t->after_side)
        rbc_text_add(&t->out->text, " +");
    t->after_side = false;
    end_lines(t);
    if (t->after_sense && !strchr("+-", *start)) /* the right-hand side */
        t->in_row = t->after_sense = false;
    else if (t->section == CONSTRAINTS && strchr("<>=", *start))
        t->after_sense = true;
    t->has_term = *start != ':';
    if (t->section == BOUNDS && t->last != '+' && t->last != '-' && is_infinity(t))
        rbc_text_add(&t->out->text, " +"); /* GLPK wants a sign */
    t->last = *start;
    t->after_number = is_digit(t, start) || *start == '.';
    if (t->after_number) {
        t->next = end_of_number(t);
        return rbc_transcript_add_number(t->out, start, t->next - start, 1, err);
    }
    if (strchr("+-", *start)) {
        add_signs(t);
    } else if (strchr(":<>=", *start)) {
        t->next = *start == ':' ? start + 1 : skip(t, start, "<>=");
        t->has_variable = false;
        rbc_text_add(&t->out->text, *start == ':' ? "" : " ");
        rbc_text_add_bytes(&t->out->text, start, t->next - start);
    } else {
        t->next = end_of_name(t);
        t->has_variable = true;
        rbc_transcript_add_name(t->out, start, t->next - start);
    }
    return RBC_OK;
}

static rbc_status add_line(transcriber *t, const char *line, size_t length, rbc_error *err)
{
    const char *comment = memchr(line, '\\', length);
    t->end = comment ? comment : line + length;
    t->next = skip(t, line, " \t");
    if (t->section == START)
        t->keyword_indent = t->next - line;
    const keyword *word = (size_t)(t->next - line) <= t->keyword_indent ? take_keyword(t) : NULL;
    rbc_status status = word ? start_section(t, word, err) : RBC_OK;
    bool between = t->section == TYPES || (t->section == CONSTRAINTS && !t->in_row);
    if (between && piece_is_full(t))
        cut_piece(t, t->opening);
    while (status == RBC_OK && (t->next = skip(t, t->next, " \t")) < t->end)
        status = add_token(t, err);
    t->line_ends++;
    return status;
}

rbc_status rbc_transcribe_lp(rbc_transcript *transcript, rbc_error *err)
{
    transcriber t = {.out = transcript};
    rbc_transcript_start_piece(transcript, 1);
    rbc_status status = RBC_OK;
    while (status == RBC_OK && t.section != END) {
        const char *line;
        size_t length;
        if ((status = rbc_transcript_line(transcript, &line, &length, err)) != RBC_OK)
            break;
        if (!line)
            return rbc_transcript_fail(transcript, err, "the file ends without End");
        status = add_line(&t, line, length, err);
    }
    end_lines(&t);
    return status;
}
