/* CPLEX LP, as the well-known solvers write it, into GLPK's dialect of it. */
#include "engine/glpk/transcript.h"

#include <strings.h>

typedef enum { START, OBJECTIVE, CONSTRAINTS, DECLARATIONS, UNSUPPORTED, END } section;

typedef struct {
    const char *spellings; /* each between bars */
    const char *word;      /* GLPK's */
    section section;
} keyword;

static const keyword keywords[] = {
    {"|min|minimize|minimise|minimum|", "minimize", OBJECTIVE},
    {"|max|maximize|maximise|maximum|", "maximize", OBJECTIVE},
    {"|subject to|such that|st|s.t.|st.|", "subject to", CONSTRAINTS},
    {"|bound|bounds|", "bounds", DECLARATIONS},
    {"|gen|general|generals|int|integer|integers|", "general", DECLARATIONS},
    {"|bin|binary|binaries|", "binary", DECLARATIONS},
    {"|semi|semis|semi-continuous|sos|general constraints|lazy constraints|", "", UNSUPPORTED},
    {"|end|", "end", END},
};

typedef struct {
    rbc_transcript *out;
    const char *next, *end; /* the rest of the line */
    section section;
    size_t keyword_indent; /* a word further in than the first keyword is a name */
    int64_t line_ends;     /* held back, so that a constant's column can join its line */
    bool has_term, has_variable, has_constraint, after_number, after_side;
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

/* Nor does it take an empty objective, or an empty list of constraints. */
static void start_section(transcriber *t, const keyword *word)
{
    rbc_text *text = &t->out->text;
    close_constant(t);
    if (t->section == OBJECTIVE && !t->has_term)
        rbc_text_add(text, " 0 " RBC_CONSTANT_COLUMN);
    if (t->section == OBJECTIVE && word->section != CONSTRAINTS)
        rbc_text_add(text, "\nsubject to");
    if (word->section > CONSTRAINTS && !t->has_constraint) {
        rbc_text_add(text, " 0 " RBC_CONSTANT_COLUMN " >= 0");
        t->has_constraint = true;
    }
    end_lines(t);
    rbc_text_add(text, word->word);
    t->section = word->section;
    t->has_variable = false;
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
    t->has_constraint |= t->section == CONSTRAINTS;
    t->has_term = *start != ':';
    t->after_number = is_digit(t, start) || *start == '.';
    if (t->after_number) {
        t->next = end_of_number(t);
        return rbc_transcript_add_number(t->out, start, t->next - start, 1, err);
    }
    if (strchr("+-:<>=", *start)) {
        t->next = strchr("<>=", *start) ? skip(t, start, "<>=") : start + 1;
        t->has_variable &= strchr("+-", *start) != NULL;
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
    if (word)
        start_section(t, word);
    rbc_status status = RBC_OK;
    while (status == RBC_OK && (t->next = skip(t, t->next, " \t")) < t->end)
        status = add_token(t, err);
    t->line_ends++;
    return status;
}

rbc_status rbc_transcribe_lp(rbc_transcript *transcript, rbc_error *err)
{
    transcriber t = {.out = transcript};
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
