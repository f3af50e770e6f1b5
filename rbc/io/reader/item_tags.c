#include "rbc/io/reader/item_tags.h"

#include "rbc/base/ascii.h"
#include "rbc/model/catalog_store.h"

#include <stdio.h>
#include <stdlib.h>

/* The catalogue's column of words with that heading, in whichever unit; or -1. */
static rbc_status find_partner(const rbc_catalog *base, const char *heading, int32_t *partner,
                               rbc_error *err)
{
    const rbc_text_columns *text = &base->store->text;
    RBC_LOCAL(rbc_stem_index_clear) rbc_stem_index stems = {0};
    *partner = rbc_names_match(&text->headings, heading);
    if (*partner < 0)
        RBC_TRY(rbc_stem_index_find(&stems, &text->headings, heading, partner, err));
    if (*partner >= 0)
        *partner = rbc_text_columns_find_words(text, text->headings.names[*partner]);
    return RBC_OK;
}

/* As `architecture` is to `arch`. */
static const char *find_lookalike(const rbc_catalog *base, const char *heading)
{
    enum { SHORTEST = 4 };
    const rbc_names *others = &base->store->text.headings;
    for (int32_t k = 0; k < others->count && strlen(heading) >= SHORTEST; k++) {
        const char *other = others->names[k];
        const char *last = strrchr(heading, '/') ? strrchr(heading, '/') + 1 : heading;
        if (strlen(other) >= SHORTEST && strlen(last) >= SHORTEST && !rbc_names_a_remark(other) &&
            (rbc_starts_with_word(last, other) || rbc_starts_with_word(other, last)) &&
            rbc_text_columns_find_words(&base->store->text, other) >= 0)
            return other;
    }
    return NULL;
}

static rbc_status find_column(rbc_records *records, int32_t i, rbc_error *err)
{
    const rbc_catalog *base = records->form.catalog;
    const rbc_table *table = records->table;
    const char *heading = table->header[i];
    rbc_column *column = &records->columns.at[i];
    bool is_chosen = column->role == RBC_ROLE_MATCH;
    if (!is_chosen && (column->role != RBC_ROLE_NONE || *heading == '\0' ||
                       rbc_names_a_remark(heading) || rbc_names_a_unit(heading) >= 0))
        return RBC_OK;
    int32_t partner;
    RBC_TRY(find_partner(base, heading, &partner, err));
    if (partner >= 0) {
        column->role = RBC_ROLE_MATCH;
        return RBC_OK;
    }
    if (is_chosen)
        return RBC_OK;
    const char *reason = rbc_text_columns_reason(&base->store->text, heading);
    if (reason)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "'%.60s' is no resource: %s; to match it, use --column 'match=%.60s'",
                              heading, reason, heading);
    const char *other = find_lookalike(base, heading);
    if (other)
        return rbc_table_fail(
            table, err, RBC_ERR_INPUT,
            "column '%.100s' may be the catalogue's '%.100s', which a unit would "
            "have to match; use --column 'match=%.100s' or --column 'skip=%.100s'",
            heading, other, heading, heading);
    return RBC_OK;
}

rbc_status rbc_item_tags_find_columns(rbc_records *records, rbc_error *err)
{
    for (int32_t i = 0; i < records->table->columns; i++)
        RBC_TRY(find_column(records, i, err));
    return RBC_OK;
}

static bool read_size(const char *text, const char *heading, bool has_comma, rbc_quantity *out)
{
    bool is_ambiguous;
    rbc_decimal mark = rbc_quantity_mark(text, &is_ambiguous);
    if (is_ambiguous && has_comma)
        mark = RBC_DECIMAL_COMMA;
    if (rbc_quantity_read(text, mark, 0, out, NULL) != RBC_OK)
        return false;
    if (out->unit[0] == '\0')
        rbc_unit_of_heading(heading, out->unit);
    return out->unit[0] == '\0' || rbc_unit_is_known(out->unit);
}

/* 95, 95.0 and 9.5 cm beside 95 mm are all one width. */
static bool is_same_size(rbc_quantity a, const rbc_quantity *b)
{
    rbc_number factor = rbc_number_whole(1);
    return (a.unit[0] == '\0' || b->unit[0] == '\0' ||
            rbc_unit_factor(a.unit, b->unit, 0, &factor)) &&
           rbc_number_multiply(a.value, factor, &a.value) &&
           rbc_number_compare(a.value, b->value) == 0;
}

/* Returns the next byte that counts, and moves past it. */
static int next_letter(const char **text)
{
    *text += strspn(*text, " \n");
    bool is_times = strncmp(*text, "×", strlen("×")) == 0;
    *text += is_times ? strlen("×") : 1;
    return is_times ? 'x' : rbc_ascii_lower((*text)[-1]);
}

/* `80 × 40` is `80x40`, in any letter case. */
static bool is_same_text(const char *a, const char *b)
{
    for (;;) {
        int letter = next_letter(&a);
        if (letter != next_letter(&b))
            return false;
        if (letter == '\0')
            return true;
    }
}

typedef char value_text[RBC_MAX_NAME + 1];

/* Takes the next value of a selector, and returns what follows it; NULL if there is none. People
 * write `kubernetes.io/arch=arm64,pool=a`, `{"arch": "arm64"}`, `map[arch:arm64]` or `linux/arm64`.
 */
static const char *next_value(const char *cell, const char *rest, value_text value)
{
    const char *sign = strpbrk(cell, "=:") ? strpbrk(rest, "=:") : strrchr(rest, '/');
    if (!sign)
        return NULL;
    const char *start = sign + 1 + strspn(sign + 1, "= \"'");
    size_t length = strcspn(start, rbc_starts_with_word(cell, "map[") ? " ]" : ",;\"'}]\n");
    *stpncpy(value, start, length <= RBC_MAX_NAME ? length : 0) = '\0';
    return start + length;
}

/* A component's text in that column, or with -1 its name. */
static const char *word_of(const rbc_catalog *base, int32_t j, int32_t column)
{
    const rbc_text_columns *text = &base->store->text;
    return column < 0 ? base->store->components.names[j] : rbc_text_columns_cell(text, j, column);
}

static rbc_status list_words(const rbc_catalog *base, rbc_names *words, rbc_error *err)
{
    const rbc_names *headings = &base->store->text.headings;
    for (int32_t column = -1; column < headings->count; column++) {
        if (column >= 0 && rbc_names_a_remark(headings->names[column]))
            continue;
        for (int32_t j = 0; j < base->model.components; j++)
            if (strlen(word_of(base, j, column)) <= RBC_MAX_NAME)
                RBC_TRY(rbc_names_intern(words, word_of(base, j, column), &(int32_t){0}, err));
    }
    return RBC_OK;
}

rbc_status rbc_item_tags_refuse_selector(const rbc_records *records, int32_t column,
                                         rbc_names *words, rbc_error *err)
{
    const rbc_table *table = records->table;
    const char *cell = table->cells[column], *heading = table->header[column];
    if (words->count == 0)
        RBC_TRY(list_words(records->form.catalog, words, err));
    if (RBC_IS_AMONG(cell, "yes", "no", "y", "n", "true", "false") ||
        rbc_names_a_unit(heading) >= 0)
        return RBC_OK;
    value_text part;
    const char *value = cell;
    for (const char *rest = cell; *value == '\0' || rbc_names_find_any_case(words, value) < 0;
         value = part)
        if (!(rest = next_value(cell, rest, part)))
            return RBC_OK;
    return rbc_table_fail(
        table, err, RBC_ERR_INPUT,
        "column '%.60s': '%.60s' is in the catalogue too; if the item's unit must "
        "have it, use --column 'match=%.60s', and else --column 'skip=%.60s'",
        heading, value, heading, heading);
}

static bool has_word(const rbc_catalog *base, int32_t j, const char *word)
{
    for (int32_t k = -1; k < base->store->text.headings.count; k++)
        if (is_same_text(word_of(base, j, k), word))
            return true;
    return false;
}

/* A selector with `!=` is not understood, and so fits nothing. */
static bool is_selected(const rbc_catalog *base, int32_t j, const char *cell)
{
    value_text value;
    const char *rest = strchr(cell, '!') ? NULL : next_value(cell, cell, value);
    bool has_all = rest != NULL;
    for (; has_all && rest; rest = next_value(cell, rest, value))
        has_all = *value != '\0' && has_word(base, j, value);
    return has_all || has_word(base, j, cell);
}

/* For a column that the catalogue lacks, any of a component's words will do. */
static rbc_status find_units_by_value(const rbc_records *records, int32_t column, bool *fits,
                                      rbc_error *err)
{
    const rbc_catalog *base = records->form.catalog;
    const rbc_table *table = records->table;
    bool fits_any = false;
    for (int32_t j = 0; j < base->model.components; j++) {
        fits[j] = is_selected(base, j, table->cells[column]);
        fits_any |= fits[j];
    }
    if (fits_any)
        return RBC_OK;
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "--column 'match=%.100s': the catalogue has no '%.60s' and no such "
                          "column, or was read without this option",
                          table->header[column], table->cells[column]);
}

static rbc_status find_units(rbc_records *records, int32_t column, bool *fits, rbc_error *err)
{
    const rbc_catalog *base = records->form.catalog;
    const rbc_text_columns *text = &base->store->text;
    const rbc_table *table = records->table;
    const char *cell = table->cells[column], *heading = table->header[column];
    int32_t partner;
    RBC_TRY(find_partner(base, heading, &partner, err));
    if (partner < 0)
        return find_units_by_value(records, column, fits, err);
    rbc_quantity wanted, size;
    bool is_size = read_size(cell, heading, table->decimal.mark == RBC_DECIMAL_COMMA, &wanted);
    bool fits_any = false;
    for (int32_t j = 0; j < base->model.components; j++) {
        const char *own = rbc_text_columns_cell(text, j, partner);
        fits[j] = is_size && read_size(own, text->headings.names[partner],
                                       base->store->has_decimal_comma, &size)
                      ? is_same_size(size, &wanted)
                      : is_same_text(own, cell);
        fits_any |= fits[j];
    }
    if (fits_any || !is_size || records->columns.at[column].is_chosen)
        return RBC_OK;
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "'%.60s' is no resource, but text in the catalogue; use --column "
                          "'match=%.60s' or --column 'skip=%.60s'",
                          heading, heading, heading);
}

rbc_status rbc_item_tags_read(rbc_records *records, int32_t column, rbc_item_list *list,
                              rbc_tag_set *tags, rbc_error *err)
{
    const rbc_table *table = records->table;
    const char *cell = table->cells[column];
    if (RBC_IS_AMONG(cell, "*", "any", "n/a"))
        return RBC_OK;
    if (rbc_cell_is_error(cell))
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "column '%.100s': '%.60s' is no value%s",
                              table->header[column], cell, rbc_cell_advice(cell));
    char name[RBC_MAX_NAME + 2]; /* one that is too long stays so */
    snprintf(name, sizeof name, "%s=%s", table->header[column], cell);
    int32_t tag = rbc_names_find(&list->tags, name);
    if (tag < 0) {
        bool *fits;
        tag = list->tags.count;
        RBC_TRY(rbc_table_locate(
            table, rbc_item_list_tag(list, records->form.catalog, name, &fits, err), err));
        RBC_TRY(find_units(records, column, fits, err));
    }
    *tags |= (rbc_tag_set)1 << tag;
    return RBC_OK;
}
