#include "cases/io/notation.h"

#include "cases/ranking/measures.h"
#include "rbc/io/cell/cell.h"

static const char SIGNS[] = ">~|";
static const char NEUTRAL[] = "*";

rbc_status rbc_labels_add(rbc_names *labels, const char *name, rbc_error *err)
{
    if (*name == '\0' || strpbrk(name, SIGNS) || strcmp(name, NEUTRAL) == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' cannot be the name of a label", name);
    if (rbc_names_find(labels, name) >= 0)
        return rbc_fail(err, RBC_ERR_INPUT, "there are two labels called '%.60s'", name);
    if (labels->count == RBC_MAX_LABELS)
        return rbc_fail(err, RBC_ERR_RANGE, "there are more than %d labels", RBC_MAX_LABELS);
    return rbc_names_add(labels, name, err);
}

typedef struct {
    const char *text;
    const char *rest; /* NULL after the last name */
    char sign;        /* the one before the name; '|' at the start */
    const char *name;
    char buffer[RBC_MAX_NAME + 1];
} scanner;

static rbc_status next_name(scanner *s, rbc_error *err)
{
    size_t length = strcspn(s->rest, SIGNS);
    if (length > RBC_MAX_NAME)
        return rbc_fail(err, RBC_ERR_RANGE, "a label is longer than %d bytes", RBC_MAX_NAME);
    s->sign = s->rest == s->text ? '|' : s->rest[-1];
    memcpy(s->buffer, s->rest, length);
    s->name = rbc_trim_spaces(s->buffer, s->buffer + length);
    s->rest = s->rest[length] ? s->rest + length + 1 : NULL;
    if (*s->name == '\0')
        return rbc_fail(err, RBC_ERR_INPUT, "a label is missing in the ranking '%.100s'", s->text);
    return RBC_OK;
}

rbc_status rbc_labels_collect(rbc_names *labels, const char *text, rbc_error *err)
{
    scanner s = {.text = text, .rest = text};
    while (s.rest) {
        RBC_TRY(next_name(&s, err));
        if (strcmp(s.name, NEUTRAL) == 0 || rbc_names_find_any_case(labels, s.name) >= 0)
            continue;
        /* Nothing else would tell `a<b` or `a=b` from the name of a new label. */
        if (strpbrk(s.name, "<=") || (s.sign == '|' && !s.rest))
            return rbc_fail(err, RBC_ERR_INPUT, "'%.100s' is no ranking; write one as in b>a~c",
                            text);
        RBC_TRY(rbc_labels_add(labels, s.name, err));
    }
    return RBC_OK;
}

static rbc_status find_slot(const rbc_names *labels, const char *name, int *slot, rbc_error *err)
{
    *slot = strcmp(name, NEUTRAL) == 0 ? labels->count : rbc_names_match(labels, name);
    if (*slot >= 0)
        return RBC_OK;
    rbc_error_unknown(err, "label", name, (const char *const *)labels->names, labels->count);
    return RBC_ERR_INPUT;
}

rbc_status rbc_preferences_parse(const char *text, const rbc_names *labels, rbc_preferences out,
                                 rbc_error *err)
{
    scanner s = {.text = text, .rest = text};
    int last_statement[RBC_MAX_LABELS + 1] = {0}; /* by slot */
    for (int statement = 0, previous = 0; s.rest;) {
        int slot;
        RBC_TRY(next_name(&s, err));
        RBC_TRY(find_slot(labels, s.name, &slot, err));
        statement += s.sign == '|';
        if (last_statement[slot] == statement)
            return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' stands twice in the ranking '%.100s'",
                            s.name, text);
        if (s.sign != '|' && !rbc_preferences_add(out, previous, slot, s.sign == '~'))
            return rbc_fail(err, RBC_ERR_INPUT,
                            "the ranking '%.100s' contradicts itself at '%.60s'", text, s.name);
        last_statement[slot] = statement;
        previous = slot;
    }
    return RBC_OK;
}

void rbc_ranking_print(rbc_text *out, const float *scores, rbc_label_space space,
                       const rbc_names *labels)
{
    rbc_ranked order[RBC_MAX_LABELS + 1];
    rbc_order_scores(scores, space, order);
    for (int i = 0; i < rbc_label_slots(space); i++) {
        if (i > 0)
            rbc_text_add(out, order[i].rank == order[i - 1].rank ? "~" : ">");
        rbc_text_add(out,
                     order[i].label == RBC_CALIBRATION ? NEUTRAL : labels->names[order[i].label]);
    }
}
