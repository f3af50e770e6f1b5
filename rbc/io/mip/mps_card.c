#include "rbc/io/mip/mps_card.h"

#include "rbc/base/ascii.h"

#include <string.h>

static const rbc_mps_heading headings[] = {
    {"name", RBC_MPS_NAME, NULL},
    {"objsense", RBC_MPS_OBJSENSE, NULL},
    {"objsens", RBC_MPS_OBJSENSE, NULL},
    {"objname", RBC_MPS_OBJNAME, NULL},
    {"rows", RBC_MPS_ROWS, NULL},
    {"lazycons", RBC_MPS_ROWS, NULL},
    {"usercuts", RBC_MPS_ROWS, NULL},
    {"columns", RBC_MPS_COLUMNS, NULL},
    {"rhs", RBC_MPS_RHS, NULL},
    {"ranges", RBC_MPS_RANGES, NULL},
    {"bounds", RBC_MPS_BOUNDS, NULL},
    {"endata", RBC_MPS_ENDATA, NULL},
    {"sos", RBC_MPS_UNSUPPORTED, "SOS constraints"},
    {"sets", RBC_MPS_UNSUPPORTED, "SOS constraints"},
    {"quadobj", RBC_MPS_UNSUPPORTED, "quadratic terms"},
    {"qmatrix", RBC_MPS_UNSUPPORTED, "quadratic terms"},
    {"qsection", RBC_MPS_UNSUPPORTED, "quadratic terms"},
    {"qcmatrix", RBC_MPS_UNSUPPORTED, "quadratic terms"},
    {"indicators", RBC_MPS_UNSUPPORTED, "indicator constraints"},
    {"gencons", RBC_MPS_UNSUPPORTED, "general constraints"},
    {"pwlobj", RBC_MPS_UNSUPPORTED, "piecewise-linear objectives"},
};

static void add_field(rbc_mps_card *card, char *text, size_t length)
{
    card->fields[card->count] = text;
    card->lengths[card->count++] = length;
}

rbc_mps_card rbc_mps_split_free(char *line)
{
    char *at = line + strspn(line, " \t");
    rbc_mps_card card = {.indented = at > line};
    while (*line != '*' && *at != '\0' && card.count <= RBC_MPS_FIELDS) {
        size_t length = strcspn(at, " \t");
        if (length == 1 && (*at == '$' || (*at == '*' && card.count == 0)))
            break;
        add_field(&card, at, length);
        at += length + strspn(at + length, " \t");
    }
    return card;
}

typedef struct {
    char *text;
    size_t length;
} span;

/* Positions `from` to `to`, counted from 1, without the blanks around them. */
static span positions(span line, size_t from, size_t to)
{
    size_t end = to < line.length ? to : line.length, start = from - 1 < end ? from - 1 : end;
    while (start < end && line.text[start] == ' ')
        start++;
    while (start < end && line.text[end - 1] == ' ')
        end--;
    return (span){line.text + start, end - start};
}

bool rbc_mps_split_fixed(char *text, rbc_mps_section section, rbc_mps_card *card)
{
    enum { TYPE, FIRST_NAME, SECOND_NAME, FIRST_NUMBER, THIRD_NAME, SECOND_NUMBER };
    enum { LAST_POSITION = 72 }; /* a sequence number may follow */
    static const size_t from[] = {2, 5, 15, 25, 40, 50}, to[] = {3, 12, 22, 36, 47, 61};
    span line = {text, strlen(text)};
    size_t comment = from[section == RBC_MPS_ROWS ? SECOND_NAME : THIRD_NAME] - 1;
    if (line.length > comment && text[comment] == '$')
        line.length = comment;
    bool fits = *text == ' ' && !memchr(text, '\t', line.length) &&
                positions(line, to[SECOND_NUMBER] + 1, LAST_POSITION).length == 0;
    *card = (rbc_mps_card){.indented = true};
    for (int k = TYPE; k <= SECOND_NUMBER; k++) {
        span field = positions(line, from[k], to[k]);
        fits &= k == TYPE || positions(line, to[k - 1] + 1, from[k] - 1).length == 0;
        fits &= field.length > 0 || k != (section == RBC_MPS_ROWS ? FIRST_NAME : SECOND_NAME);
        fits &= (k != FIRST_NUMBER && k != SECOND_NUMBER) || !memchr(field.text, ' ', field.length);
        if (field.length > 0 || (k == FIRST_NAME && section == RBC_MPS_COLUMNS))
            add_field(card, field.text, field.length);
    }
    return fits && card->count >= (section == RBC_MPS_ROWS      ? 1
                                   : section == RBC_MPS_COLUMNS ? 3
                                                                : 2);
}

void rbc_mps_terminate(rbc_mps_card *card)
{
    for (int k = 0; k < card->count; k++)
        card->fields[k][card->lengths[k]] = '\0';
}

/* Headings may be indented, and data need not be; but data has more fields. */
static bool may_be_heading(const rbc_mps_card *card, rbc_mps_section section)
{
    return section < RBC_MPS_ROWS || card->count == 1 || (card->count == 2 && !card->indented);
}

const rbc_mps_heading *rbc_mps_heading_of(const rbc_mps_card *card, rbc_mps_section section)
{
    if (card->count == 0 || !may_be_heading(card, section))
        return NULL;
    for (size_t k = 0; k < sizeof headings / sizeof *headings; k++)
        if (card->lengths[0] == strlen(headings[k].word) &&
            rbc_starts_with_word(card->fields[0], headings[k].word))
            return &headings[k];
    return NULL;
}
