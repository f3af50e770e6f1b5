/* Fixed and free MPS, as the well-known solvers write them, into GLPK's free MPS. */
#include "engine/glpk/transcript.h"

#include "rbc/io/mip/mip_writer.h"

#include <strings.h>

typedef enum { NAME, OBJSENSE, ROWS, COLUMNS, RHS, RANGES, BOUNDS, ENDATA, UNKNOWN } section;

static const char *const section_names[] = {"NAME", "OBJSENSE", "ROWS",   "COLUMNS",
                                            "RHS",  "RANGES",   "BOUNDS", "ENDATA"};

enum { MAX_FIELDS = 6, FIXED_NAME = 8 };

typedef struct {
    const char *text;
    size_t length;
} field;

typedef struct {
    field fields[MAX_FIELDS + 1];
    int count;
} card;

typedef struct {
    rbc_transcript *out;
    section section;
    bool fixed;
    char column[FIXED_NAME]; /* a fixed card may leave out the name on the card before it */
    size_t column_length;
} transcriber;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool is(field f, const char *word)
{
    return f.length == strlen(word) && strncasecmp(f.text, word, f.length) == 0;
}

static bool starts_with(field f, const char *word)
{
    return f.length >= strlen(word) && strncasecmp(f.text, word, strlen(word)) == 0;
}

static card split_free(field line)
{
    card c = {0};
    for (size_t i = 0; i < line.length && c.count <= MAX_FIELDS; i++) {
        size_t start = i;
        while (i < line.length && !is_blank(line.text[i]))
            i++;
        if (i - start == 1 && line.text[start] == '$') /* a comment */
            break;
        if (i > start)
            c.fields[c.count++] = (field){line.text + start, i - start};
    }
    return c;
}

/* Positions `from` to `to`, counted from 1, without the blanks around them. */
static field positions(field line, size_t from, size_t to)
{
    size_t end = to < line.length ? to : line.length, start = from - 1 < end ? from - 1 : end;
    while (start < end && line.text[start] == ' ')
        start++;
    while (start < end && line.text[end - 1] == ' ')
        end--;
    return (field){line.text + start, end - start};
}

/* False if the line does not keep to the fixed positions. */
static bool split_fixed(field line, section in, card *c)
{
    static const size_t spans[MAX_FIELDS][2] = {{2, 3},   {5, 12},  {15, 22},
                                                {25, 36}, {40, 47}, {50, 61}};
    if (line.length >= 40 && line.text[39] == '$')
        line.length = 39;
    bool fits = !memchr(line.text, '\t', line.length) && positions(line, 62, 72).length == 0;
    *c = (card){0};
    for (int k = 0; k < MAX_FIELDS; k++) {
        field f = positions(line, spans[k][0], spans[k][1]);
        fits &= k == 0 || positions(line, spans[k - 1][1] + 1, spans[k][0] - 1).length == 0;
        fits &= f.length > 0 || k != (in == ROWS ? 1 : 2);
        fits &= (k != 3 && k != 5) || !memchr(f.text, ' ', f.length);
        if (f.length > 0 || (k == 1 && in == COLUMNS))
            c->fields[c->count++] = f;
    }
    return fits && (in == ROWS || c->count >= 3 - (in != COLUMNS));
}

static section section_named(field name)
{
    section s = NAME;
    while (s < UNKNOWN && !is(name, section_names[s]))
        s++;
    return s;
}

static rbc_status next_line(rbc_transcript *transcript, field *line, rbc_error *err)
{
    return rbc_transcript_line(transcript, &line->text, &line->length, err);
}

/* Only then may a name hold spaces, or be left out. */
static rbc_status is_all_fixed(rbc_transcript *transcript, bool *fixed, rbc_error *err)
{
    section in = NAME;
    field line;
    rbc_status status;
    *fixed = true;
    while ((status = next_line(transcript, &line, err)) == RBC_OK && line.text && *fixed) {
        card c = split_free(line);
        if (c.count > 0 && !is_blank(*line.text) && *line.text != '*')
            in = section_named(c.fields[0]);
        else if (c.count > 0 && *line.text != '*' && in >= ROWS && in <= BOUNDS)
            *fixed = split_fixed(line, in, &c);
    }
    rbc_source_rewind(transcript->source);
    return status;
}

static void add_name(transcriber *t, field name)
{
    rbc_transcript_add_name(t->out, name.text, name.length);
}

static rbc_status wrong_fields(const transcriber *t, rbc_error *err)
{
    return rbc_transcript_fail(t->out, err, "too few or too many fields for the %s section",
                               section_names[t->section]);
}

/* A name, which a vector may leave out, and one or two pairs of a row and a number. */
static rbc_status add_pairs(transcriber *t, const card *c, rbc_error *err)
{
    int first = c->count % 2;
    if (c->count < 2 || c->count > 5 || (t->section == COLUMNS && first == 0))
        return wrong_fields(t, err);
    add_name(t, first ? c->fields[0] : (field){"UNNAMED", 7});
    rbc_status status = RBC_OK;
    for (int k = first; status == RBC_OK && k < c->count; k += 2) {
        field value = c->fields[k + 1];
        add_name(t, c->fields[k]);
        if (is(c->fields[k], "'MARKER'"))
            add_name(t, value);
        else
            status = rbc_transcript_add_number(t->out, value.text, value.length,
                                               t->section == RANGES ? RBC_RANGE_SCALE : 1, err);
    }
    return status;
}

static rbc_status add_column(transcriber *t, card *c, rbc_error *err)
{
    field *name = &c->fields[0];
    if (t->fixed && name->length > 0) {
        memcpy(t->column, name->text, name->length);
        t->column_length = name->length;
    } else if (t->fixed) {
        *name = (field){t->column, t->column_length};
    }
    return name->length > 0 ? add_pairs(t, c, err) : wrong_fields(t, err);
}

static rbc_status add_bound(transcriber *t, const card *c, rbc_error *err)
{
    field type = c->fields[0];
    bool has_value = !is(type, "FR") && !is(type, "MI") && !is(type, "PL") && !is(type, "BV");
    if (c->count < 2 + has_value || c->count > 4)
        return wrong_fields(t, err);
    bool has_vector = c->count > 2 + has_value;
    field column = c->fields[1 + has_vector], value = c->fields[2 + has_vector];
    if (is(type, "SC") || is(type, "SI"))
        return rbc_transcript_fail(t->out, err, "variable '%.*s' is semi-continuous",
                                   (int)column.length, column.text);
    if (is(type, "BV")) { /* so that a plain 1 from GLPK is always its default */
        type = (field){"UI", 2};
        value = (field){"1", 1};
        has_value = true;
    }
    add_name(t, type);
    add_name(t, has_vector ? c->fields[1] : (field){"UNNAMED", 7});
    add_name(t, column);
    return has_value ? rbc_transcript_add_number(t->out, value.text, value.length, 1, err) : RBC_OK;
}

static rbc_status set_sense(transcriber *t, field sense, rbc_error *err)
{
    t->out->maximizing = starts_with(sense, "MAX");
    if (t->out->maximizing || starts_with(sense, "MIN"))
        return RBC_OK;
    return rbc_transcript_fail(t->out, err, "OBJSENSE is MIN or MAX, not '%.*s'", (int)sense.length,
                               sense.text);
}

/* Where the format has no word for something, writers leave a comment. */
static void read_comment(transcriber *t, field line)
{
    t->out->maximizing |= starts_with(line, "*SENSE:Maximize");     /* PuLP */
    t->out->constant_as_rhs |= starts_with(line, "* Non-zeros:  "); /* GLPK */
    t->out->negated |= starts_with(line, RBC_MPS_NEGATED);
}

static rbc_status start_section(transcriber *t, const card *c, rbc_error *err)
{
    field name = c->fields[0];
    t->section = section_named(name);
    if (t->section == UNKNOWN)
        return rbc_transcript_fail(t->out, err, "'%.*s' is no section of a linear MPS file",
                                   (int)(name.length < 40 ? name.length : 40), name.text);
    if (t->section >= ROWS)
        rbc_text_add(&t->out->text, section_names[t->section]);
    return t->section == OBJSENSE && c->count > 1 ? set_sense(t, c->fields[1], err) : RBC_OK;
}

static rbc_status add_card(transcriber *t, field line, rbc_error *err)
{
    card c = split_free(line);
    if (c.count > 0 && *line.text == '*')
        read_comment(t, line);
    if (c.count == 0 || *line.text == '*')
        return RBC_OK;
    if (t->section == OBJSENSE && section_named(c.fields[0]) == UNKNOWN)
        return set_sense(t, c.fields[0], err);
    if (!is_blank(*line.text))
        return start_section(t, &c, err);
    if (t->section < ROWS)
        return rbc_transcript_fail(t->out, err, "expected ROWS, at the start of a line");
    if (t->fixed && !split_fixed(line, t->section, &c))
        return wrong_fields(t, err);
    if (t->section == COLUMNS)
        return add_column(t, &c, err);
    if (t->section != ROWS)
        return t->section == BOUNDS ? add_bound(t, &c, err) : add_pairs(t, &c, err);
    if (c.count != 2)
        return wrong_fields(t, err);
    add_name(t, c.fields[0]);
    add_name(t, c.fields[1]);
    return RBC_OK;
}

rbc_status rbc_transcribe_mps(rbc_transcript *transcript, rbc_error *err)
{
    transcriber t = {.out = transcript};
    rbc_transcript_start_piece(transcript, 0);
    rbc_text_add(&transcript->text, "NAME model\n");
    rbc_status status = is_all_fixed(transcript, &t.fixed, err);
    for (field line; status == RBC_OK && t.section != ENDATA;) {
        if ((status = next_line(transcript, &line, err)) != RBC_OK)
            break;
        if (!line.text)
            return rbc_transcript_fail(transcript, err, "the file ends without ENDATA");
        size_t before = transcript->text.length;
        status = add_card(&t, line, err);
        rbc_text_add(&transcript->text, transcript->text.length > before ? "\n" : "*\n");
    }
    return status;
}
