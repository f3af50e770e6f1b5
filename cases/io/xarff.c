/* XARFF: Weka's ARFF, with an attribute of the type RANKING {labels}. */
#include "cases/io/dataset_reader.h"
#include "cases/io/notation.h"
#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/base/number.h"
#include "rbc/io/cell/cell.h"

#include <stdio.h>

static const char BLANKS[] = " \t";

typedef struct {
    rbc_reader *reader;
    int *features; /* by attribute; -1 if it is none */
    int count;
    size_t room;
    int ranking;        /* its place among the attributes, or -1 */
    int open_relations; /* relational attributes whose @end is still to come */
    bool in_data;
    rbc_text line; /* a copy, which is cut into words */
    char *rest;
} parser;

typedef struct {
    const char *text;
    bool quoted;
    char stop; /* what ended it; 0 at the end of the line or at a comment */
} word;

/* Moves the quoted text left over its opening quote, and returns its end; NULL if it has none. */
static char *unquote(parser *p)
{
    char *out = p->rest;
    for (char quote = *p->rest++; *p->rest != quote; *out++ = *p->rest++) {
        p->rest += *p->rest == '\\';
        if (*p->rest == '\0')
            return NULL;
    }
    p->rest++;
    return out;
}

/* Takes the text up to one of `stops` or a comment, which quotes protect it from. */
static rbc_status next_word(parser *p, const char *stops, word *out, rbc_error *err)
{
    char *start = p->rest +=
        strspn(p->rest, strchr(stops, '\t') && !strchr(stops, ' ') ? " " : BLANKS);
    out->quoted = *start == '\'' || *start == '"';
    char *end = out->quoted ? unquote(p) : NULL;
    if (out->quoted && !end)
        return rbc_fail(err, RBC_ERR_INPUT, "a quote is never closed");
    for (; *p->rest && !strchr(stops, *p->rest); p->rest++) {
        if (*p->rest == '%' && (p->rest == start || out->quoted || strchr(BLANKS, p->rest[-1])))
            break;
        if (out->quoted && !strchr(BLANKS, *p->rest))
            return rbc_fail(err, RBC_ERR_INPUT, "there is text after a closing quote");
    }
    end = end ? end : p->rest;
    out->stop = *p->rest == '%' ? '\0' : *p->rest;
    p->rest += out->stop ? 1 : strlen(p->rest);
    out->text = rbc_trim_spaces(start, end);
    return RBC_OK;
}

typedef rbc_status name_adder(rbc_names *names, const char *name, rbc_error *err);

static rbc_status add_value(rbc_names *values, const char *value, rbc_error *err)
{
    return *value && rbc_names_find(values, value) < 0 ? rbc_names_add(values, value, err) : RBC_OK;
}

/* Reads `a, b, c}`. */
static rbc_status read_list(parser *p, rbc_names *names, name_adder *add, rbc_error *err)
{
    for (word item = {.stop = ','}; item.stop != '}';) {
        RBC_TRY(next_word(p, ",}", &item, err));
        if (!item.stop)
            return rbc_fail(err, RBC_ERR_INPUT, "the list has no closing '}'");
        RBC_TRY(add(names, item.text, err));
    }
    return RBC_OK;
}

/* Whether the list in braces opens here or has just opened. */
static bool opens_list(parser *p, word before)
{
    if (before.stop == '{')
        return true;
    p->rest += strspn(p->rest, BLANKS);
    return *p->rest == '{' && *p->rest++;
}

static rbc_status declare_ranking(parser *p, word type, rbc_error *err)
{
    if (p->ranking >= 0)
        return rbc_fail(err, RBC_ERR_INPUT, "there is a second RANKING attribute");
    p->ranking = p->count - 1;
    if (p->reader->dataset->training)
        return RBC_OK;
    if (!opens_list(p, type))
        return rbc_fail(err, RBC_ERR_INPUT, "RANKING needs its labels, as in {a,b,c}");
    return read_list(p, &p->reader->dataset->labels, rbc_labels_add, err);
}

static rbc_status declare_feature(parser *p, const char *name, word type, rbc_error *err)
{
    rbc_dataset *set = p->reader->dataset;

    bool listed = *type.text == '\0' && type.stop == '{';
    bool text = RBC_IS_AMONG(type.text, "string", "date");
    if (!listed && !text && !RBC_IS_AMONG(type.text, "numeric", "real", "integer"))
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' has the unknown type '%.60s'", name,
                        type.text);
    int *feature = &p->features[p->count - 1];
    bool nominal = listed || rbc_is_among(name, set->nominal);
    if (!text || nominal || set->training)
        RBC_TRY(rbc_reader_feature(p->reader, name, nominal, feature, err));
    if (*feature < 0 && !(text && set->training))
        rbc_source_note(p->reader->source, rbc_source_line_number(p->reader->source),
                        "skipping '%.60s', which %s", name,
                        text ? "is neither numeric nor nominal"
                             : "is no feature of the training data");
    return listed && !set->training ? read_list(p, &set->features[*feature].values, add_value, err)
                                    : RBC_OK;
}

/* A relational attribute is one value in a row, however many attributes it holds. */
static void open_relation(parser *p, const char *name)
{
    if (p->open_relations++ == 0)
        rbc_source_note(p->reader->source, rbc_source_line_number(p->reader->source),
                        "skipping '%.60s', which is a relational attribute", name);
}

static rbc_status read_attribute(parser *p, rbc_error *err)
{
    word name, type = {.text = "", .stop = '{'};
    RBC_TRY(next_word(p, " \t{", &name, err));
    if (name.stop != '{')
        RBC_TRY(next_word(p, " \t{", &type, err));
    if (*name.text == '\0')
        return rbc_fail(err, RBC_ERR_INPUT, "the attribute has no name");
    bool inner = p->open_relations > 0, relational = rbc_is_word(type.text, "relational");
    if (relational)
        open_relation(p, name.text);
    if (inner)
        return RBC_OK;
    if (!rbc_reserve(p->features, p->room, p->count + 1))
        return rbc_no_memory(err);
    p->features[p->count++] = -1;
    if (rbc_is_word(type.text, "ranking"))
        return declare_ranking(p, type, err);
    return relational ? RBC_OK : declare_feature(p, name.text, type, err);
}

static rbc_status read_declaration(parser *p, rbc_error *err)
{
    word keyword;
    rbc_status status = next_word(p, BLANKS, &keyword, err);
    if (status != RBC_OK || rbc_is_word(keyword.text, "@relation"))
        return status;
    if (rbc_is_word(keyword.text, "@attribute"))
        return read_attribute(p, err);
    if (p->open_relations > 0) {
        p->open_relations--;
        return rbc_is_word(keyword.text, "@end")
                   ? RBC_OK
                   : rbc_fail(err, RBC_ERR_INPUT, "a relational attribute has no @end");
    }
    if (!rbc_is_word(keyword.text, "@data"))
        return rbc_fail(err, RBC_ERR_INPUT, "expected @attribute or @data, not '%.60s'",
                        keyword.text);
    if (p->ranking < 0 && !p->reader->dataset->training)
        return rbc_fail(err, RBC_ERR_INPUT, "no attribute has the type RANKING");
    const rbc_dataset *set = p->reader->dataset;
    for (const char *const *name = set->nominal; name && *name; name++)
        if (rbc_names_match(&set->feature_names, *name) < 0) {
            rbc_error_unknown(err, "feature", *name, (const char *const *)set->feature_names.names,
                              set->feature_names.count);
            return RBC_ERR_INPUT;
        }
    p->in_data = true;
    return rbc_reader_check_header(p->reader, err);
}

static rbc_status read_value(parser *p, int attribute, word value, rbc_error *err)
{
    rbc_reader *reader = p->reader;
    const rbc_dataset *set = reader->dataset;
    if (*value.text == '\0' || (!value.quoted && strcmp(value.text, "?") == 0))
        return RBC_OK;
    if (attribute == p->ranking && !set->training)
        return rbc_preferences_parse(value.text, &set->labels, reader->preferences, err);
    int index = p->features[attribute];
    if (index < 0)
        return RBC_OK;
    const rbc_feature *feature = &rbc_schema_of(set)->features[index];
    const char *name = rbc_schema_of(set)->feature_names.names[index];
    if (feature->nominal && !set->training && !rbc_is_among(name, set->nominal) &&
        rbc_names_find(&feature->values, value.text) < 0 &&
        rbc_names_find_any_case(&feature->values, value.text) < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not among the values of '%.60s'",
                        value.text, name);
    if (feature->nominal)
        return rbc_reader_nominal(reader, index, value.text, err);
    rbc_cell_number number;
    if (!rbc_cell_read(value.text, RBC_DECIMAL_POINT, &number) || strchr(value.text, ',') ||
        !rbc_double_parse(number.plain, &reader->values[index]))
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' under '%.60s' is not a number", value.text,
                        name);
    return RBC_OK;
}

/* A row may end with its weight, in braces. No learner takes weights, and to
 * drop one would change what is learnt. */
static rbc_status check_weight(const parser *p, const char *text, rbc_error *err)
{
    char inside[RBC_NUMBER_TEXT];
    int length = snprintf(inside, sizeof inside, "%s", text + 1);
    double weight;
    bool closed = length > 0 && length < (int)sizeof inside && inside[length - 1] == '}';
    if (!closed || !rbc_double_parse(rbc_trim_spaces(inside, inside + length - 1), &weight))
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is no instance weight", text);
    if (weight == 1 || p->reader->dataset->training)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT,
                    "instance weights such as %s are not supported; remove them, or repeat the row",
                    text);
}

static rbc_status read_row(parser *p, rbc_error *err)
{
    if (*p->rest == '{')
        return rbc_fail(err, RBC_ERR_INPUT,
                        "sparse rows are not supported; save the file as dense");
    const char *separator = strchr(p->rest, ',') ? "," : "\t";
    RBC_TRY(rbc_reader_begin_row(p->reader, rbc_source_line_number(p->reader->source), err));
    /* A query may leave off its ranking. */
    int fewest = p->count - (p->reader->dataset->training && p->ranking == p->count - 1);
    int count = 0;
    for (word value = {.stop = ','}; value.stop;) {
        RBC_TRY(next_word(p, separator, &value, err));
        if (count >= fewest && !value.quoted && *value.text == '{')
            RBC_TRY(check_weight(p, value.text, err));
        else if (count < p->count)
            RBC_TRY(read_value(p, count++, value, err));
        else
            count += *value.text != '\0'; /* a row may end with a separator */
    }
    if (count < fewest || count > p->count)
        return rbc_fail(err, RBC_ERR_INPUT, "the row has %d values, but there are %d attributes",
                        count, p->count);
    rbc_reader_end_row(p->reader);
    return RBC_OK;
}

static rbc_status read_line(parser *p, const char *line, size_t length, rbc_error *err)
{
    p->line.length = 0;
    rbc_text_add_bytes(&p->line, line, length);
    if (p->line.failed)
        return rbc_no_memory(err);
    p->rest = rbc_trim_spaces(p->line.bytes, p->line.bytes + length);
    if (*p->rest == '\0' || *p->rest == '%')
        return RBC_OK;
    return p->in_data ? read_row(p, err) : read_declaration(p, err);
}

static void clear_parser(parser *p)
{
    rbc_text_clear(&p->line);
    free(p->features);
}

rbc_status rbc_read_xarff(rbc_reader *reader, rbc_error *err)
{
    RBC_LOCAL(clear_parser) parser p = {.reader = reader, .ranking = -1};
    rbc_source *source = reader->source;
    const char *line;
    size_t length;
    while (RBC_TRY_AND(rbc_source_line(source, &line, &length, err), line))
        RBC_TRY(rbc_locate(rbc_source_name(source), rbc_source_line_number(source),
                           read_line(&p, line, length, err), err));
    if (p.in_data)
        return RBC_OK;
    return rbc_source_fail(source, rbc_source_line_number(source), err, RBC_ERR_INPUT,
                           "the file ends before @data");
}
