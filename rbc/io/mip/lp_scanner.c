#include "rbc/io/mip/lp_scanner.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

/* A spelling comes before any that it starts with. */
static const struct {
    const char *spelling;
    rbc_lp_section section;
} headings[] = {
    {"minimize", RBC_SECTION_MINIMIZE},
    {"minimise", RBC_SECTION_MINIMIZE},
    {"minimum", RBC_SECTION_MINIMIZE},
    {"min", RBC_SECTION_MINIMIZE},
    {"maximize", RBC_SECTION_MAXIMIZE},
    {"maximise", RBC_SECTION_MAXIMIZE},
    {"maximum", RBC_SECTION_MAXIMIZE},
    {"max", RBC_SECTION_MAXIMIZE},
    {"subject to", RBC_SECTION_ROWS},
    {"subject to:", RBC_SECTION_ROWS},
    {"such that", RBC_SECTION_ROWS},
    {"subjectto", RBC_SECTION_ROWS},
    {"suchthat", RBC_SECTION_ROWS},
    {"s.t.", RBC_SECTION_ROWS},
    {"st.", RBC_SECTION_ROWS},
    {"st", RBC_SECTION_ROWS},
    {"lazy constraints", RBC_SECTION_LAZY_ROWS},
    {"delayed rows", RBC_SECTION_MORE_ROWS},
    {"model cuts", RBC_SECTION_MORE_ROWS},
    {"user cuts", RBC_SECTION_MORE_ROWS},
    {"bounds", RBC_SECTION_BOUNDS},
    {"bound", RBC_SECTION_BOUNDS},
    {"general constraints", RBC_SECTION_NONLINEAR},
    {"general constraint", RBC_SECTION_NONLINEAR},
    {"gencons", RBC_SECTION_NONLINEAR},
    {"pwlobj", RBC_SECTION_NONLINEAR},
    {"pwl", RBC_SECTION_NONLINEAR},
    {"generals", RBC_SECTION_GENERAL},
    {"general", RBC_SECTION_GENERAL},
    {"gens", RBC_SECTION_GENERAL},
    {"gen", RBC_SECTION_GENERAL},
    {"integers", RBC_SECTION_GENERAL},
    {"integer", RBC_SECTION_GENERAL},
    {"ints", RBC_SECTION_GENERAL},
    {"int", RBC_SECTION_GENERAL},
    {"binaries", RBC_SECTION_BINARY},
    {"binary", RBC_SECTION_BINARY},
    {"bins", RBC_SECTION_BINARY},
    {"bin", RBC_SECTION_BINARY},
    {"semi-continuous", RBC_SECTION_SEMI},
    {"semi continuous", RBC_SECTION_SEMI},
    {"semicontinuous", RBC_SECTION_SEMI},
    {"semi-integers", RBC_SECTION_SEMI_INTEGER},
    {"semi-integer", RBC_SECTION_SEMI_INTEGER},
    {"semi integers", RBC_SECTION_SEMI_INTEGER},
    {"semi integer", RBC_SECTION_SEMI_INTEGER},
    {"s.c.", RBC_SECTION_SEMI},
    {"s.i.", RBC_SECTION_SEMI_INTEGER},
    {"semis", RBC_SECTION_SEMI},
    {"semi", RBC_SECTION_SEMI},
    {"partial integers", RBC_SECTION_PARTIAL},
    {"partial integer", RBC_SECTION_PARTIAL},
    {"p.i.", RBC_SECTION_PARTIAL},
    {"scenario", RBC_SECTION_SCENARIO},
    {"sos1", RBC_SECTION_SOS},
    {"sos2", RBC_SECTION_SOS},
    {"sos", RBC_SECTION_SOS},
    {"end", RBC_SECTION_END},
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* A row names its variables in any order. Fetched together, their cache misses overlap. */
static void prefetch_variables(const rbc_lp_scanner *s)
{
    char copy[256];
    const char *names[RBC_NAMES_BATCH];
    int count = 0;
    size_t length = strnlen(s->next, sizeof copy - 1);
    memcpy(copy, s->next, length);
    copy[length] = '\0';
    for (size_t i = 0; i < length && count < RBC_NAMES_BATCH; i++) {
        if (is_blank(copy[i]))
            copy[i] = '\0';
        else if ((i == 0 || copy[i - 1] == '\0') && copy[i] >= 'A')
            names[count++] = copy + i;
    }
    if (count > 1)
        rbc_names_prefetch(&s->in->program.variable_names, names, count);
}

void rbc_lp_start(rbc_lp_scanner *s, rbc_mip_input *in)
{
    *s = (rbc_lp_scanner){.in = in, .next = ""};
    rbc_lp_skip(s, 0);
}

void rbc_lp_skip(rbc_lp_scanner *s, size_t length)
{
    s->next += length;
    s->next += strspn(s->next, BLANKS);
    s->starts_line = false;
    while (*s->next == '\0') {
        char *line = rbc_mip_line(s->in);
        s->starts_line = true;
        if (!line) {
            s->next = "";
            return;
        }
        line[strcspn(line, "\\")] = '\0';
        s->indent = strspn(line, BLANKS);
        s->next = line + s->indent;
        if (s->section == RBC_SECTION_ROWS)
            prefetch_variables(s);
    }
}

char rbc_lp_after(const rbc_lp_scanner *s, size_t length)
{
    return s->next[length + strspn(s->next + length, BLANKS)];
}

static size_t copy_word(rbc_lp_scanner *s, size_t length)
{
    size_t kept = length < sizeof s->word ? length : sizeof s->word - 1;
    memcpy(s->word, s->next, kept);
    s->word[kept] = '\0';
    return kept;
}

size_t rbc_lp_peek_number(rbc_lp_scanner *s)
{
    const char *end = s->next + strspn(s->next, DIGITS ".");
    if (end > s->next && (*end == 'e' || *end == 'E')) {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        size_t digits = strspn(exponent, DIGITS);
        if (digits > 0)
            end = exponent + digits;
    }
    return copy_word(s, end - s->next);
}

/* Gurobi's names hold brackets, and anything between them: x[0,a-b]. */
static size_t name_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; !strchr(depth > 0 ? BLANKS : BLANKS "+-<>=:*^", text[length]); length++)
        depth += (text[length] == '[') - (text[length] == ']');
    return length;
}

size_t rbc_lp_peek_name(rbc_lp_scanner *s)
{
    return copy_word(s, rbc_lp_at(s, DIGITS ".[") ? 0 : name_length(s->next));
}

size_t rbc_lp_peek_label(rbc_lp_scanner *s)
{
    size_t length = name_length(s->next);
    if (length == 0 || rbc_lp_after(s, length) != ':')
        return 0;
    copy_word(s, length);
    return length + strspn(s->next + length, BLANKS) + 1;
}

/* The length of the whole words at `text` that are so spelled, or 0. */
static size_t match(const char *text, const char *spelling)
{
    const char *at = text;
    for (; *spelling; spelling++) {
        if (*spelling == ' ' && is_blank(*at))
            at += strspn(at, BLANKS);
        else if (rbc_ascii_lower(*at++) != *spelling)
            return 0;
    }
    return *at == '\0' || is_blank(*at) ? (size_t)(at - text) : 0;
}

/* The section that the next words would head. Only the first is an objective. */
static rbc_lp_section find_heading(const rbc_lp_scanner *s, size_t *length)
{
    for (int k = 0; k < RBC_COUNT(headings); k++) {
        bool objective = headings[k].section <= RBC_SECTION_MAXIMIZE;
        if (objective != (s->section == RBC_SECTION_NONE))
            continue;
        *length = match(s->next, headings[k].spelling);
        if (*length > 0)
            return headings[k].section;
    }
    return RBC_SECTION_NONE;
}

rbc_lp_section rbc_lp_next_section(const rbc_lp_scanner *s)
{
    size_t length;
    return find_heading(s, &length);
}

static bool is_indented(const rbc_lp_scanner *s)
{
    return !s->starts_line || s->indent > s->heading_indent;
}

static bool is_capitalised(const rbc_lp_scanner *s)
{
    return rbc_ascii_lower(*s->next) != *s->next;
}

/* For a word that is both a variable and a heading. Most writers indent the names of a list; PuLP
 * does not, but capitalises its headings. To take a name for a heading is the safer mistake: the
 * variable stays continuous, and is refused. */
static bool ends_list(rbc_lp_scanner *s, rbc_lp_section section, const rbc_variable *variable)
{
    if (is_indented(s))
        return false;
    if (s->layout == RBC_LIST_INDENTED || (variable->integer && section == RBC_SECTION_END))
        return true;
    if (s->layout == RBC_LIST_EMPTY && is_capitalised(s) == s->heading_capitalised)
        return true;
    if (variable->integer)
        return rbc_mip_fail(s->in, "'%s' may be a variable or a heading; indent the variables",
                            s->word);
    return false;
}

/* Only one solver reserves these words, and in others' files they are likely names. */
static bool is_likely_name(const char *word)
{
    return rbc_is_word(word, "bins") || rbc_is_word(word, "gens") || rbc_is_word(word, "ints") ||
           rbc_is_word(word, "scenario");
}

static bool is_free_bound(const rbc_lp_scanner *s, size_t length)
{
    const char *rest = s->next + length + strspn(s->next + length, BLANKS);
    return s->section == RBC_SECTION_BOUNDS && match(rest, "free") > 0;
}

bool rbc_lp_at_heading(rbc_lp_scanner *s, rbc_lp_place place)
{
    size_t length;
    rbc_lp_section section = find_heading(s, &length);
    if (section == RBC_SECTION_NONE)
        return false;
    char after = rbc_lp_after(s, length);
    if (length > rbc_lp_peek_name(s) || place == RBC_AFTER_TERM) /* no name can stand here */
        return true;
    if (after != '\0' && strchr(":<>=", after))
        return false;
    if (after == '+' || after == '-')
        return !is_indented(s) && section <= RBC_SECTION_BOUNDS;
    int32_t j = rbc_names_find(&s->in->program.variable_names, s->word);
    if (is_likely_name(s->word))
        return place == RBC_BETWEEN_STATEMENTS && j < 0 && !is_indented(s) &&
               !is_free_bound(s, length);
    if (place == RBC_BEFORE_VARIABLE)
        return !is_indented(s) || (s->starts_line && section == RBC_SECTION_ROWS);
    if (j < 0)
        return true;
    if (s->section >= RBC_SECTION_GENERAL)
        return ends_list(s, section, &s->in->program.variables[j]);
    return !is_indented(s) && !is_free_bound(s, length);
}

/* Gurobi may end the line of Lazy Constraints with 1, 2 or 3, which is no coefficient. */
static bool at_laziness(const rbc_lp_scanner *s)
{
    return s->section == RBC_SECTION_LAZY_ROWS && !s->starts_line && rbc_lp_at(s, "123") &&
           rbc_lp_after(s, 1) == '\0';
}

bool rbc_lp_enter_section(rbc_lp_scanner *s)
{
    size_t length;
    rbc_lp_section section = find_heading(s, &length);
    if (section == RBC_SECTION_NONE)
        return false;
    s->section = section;
    s->heading_indent = s->indent;
    s->heading_capitalised = is_capitalised(s);
    s->layout = RBC_LIST_EMPTY;
    if (section != RBC_SECTION_END) /* what follows is not ours to read */
        rbc_lp_skip(s, length);
    if (at_laziness(s))
        rbc_lp_skip(s, 1);
    return true;
}

void rbc_lp_skip_listed(rbc_lp_scanner *s, size_t length)
{
    if (s->layout == RBC_LIST_EMPTY)
        s->layout = is_indented(s) ? RBC_LIST_INDENTED : RBC_LIST_FLUSH;
    rbc_lp_skip(s, length);
}
