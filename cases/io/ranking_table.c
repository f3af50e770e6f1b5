/* Ranking data as a table. A first pass over training data finds out what each column holds. */
#include "cases/io/dataset_reader.h"
#include "cases/io/notation.h"
#include "rbc/base/ascii.h"

#include <stdlib.h>

enum { FEWEST_TO_BE_NAMES = 10 }; /* so many texts, all different, are no categories */
enum { FEWEST_TO_BE_USUAL = 5 };  /* if labels have so many rows, one with a single row is odd */

typedef struct {
    int feature; /* -1 if it is none */
    bool holds_ranking, nominal;
    int64_t numbers, texts;
    rbc_names distinct; /* its texts, until one comes twice */
    bool repeats;
} column;

typedef struct {
    rbc_reader *reader;
    rbc_table *table;
    column *columns;
    rbc_ranking_columns ranking;
} parser;

static const char *const nominal_types[] = {"nominal", "string", NULL};

/* KEBI's files have a line of types below the header. */
static bool is_line_of_types(const rbc_table *table)
{
    static const char *const types[] = {"double", "numeric", "real", "float",
                                        "int",    "integer", NULL};
    bool numeric = false;
    for (int c = 0; c < table->columns; c++) {
        const char *cell = table->cells[c];
        numeric |= rbc_is_among(cell, types);
        if (*table->header[c] && !rbc_is_among(cell, types) && !rbc_is_among(cell, nominal_types))
            return false;
    }
    return numeric;
}

/* It holds no number and no ranking. Among queries, it also has a word for a numeric feature, and
 * no known value for a nominal one. */
static bool is_line_of_units(const parser *p, const rbc_table *row)
{
    const rbc_dataset *set = p->reader->dataset;
    bool over_numbers = !set->training;
    for (int c = 0; c < row->columns; c++) {
        const column *own = &p->columns[c];
        if (*row->cells[c] == '\0')
            continue;
        if (own->holds_ranking || rbc_cell_classify(row->cells[c]) != RBC_CELL_TEXT)
            return false;
        if (!set->training || own->feature < 0)
            continue;
        const rbc_feature *feature = &set->training->features[own->feature];
        if (rbc_names_match(&feature->values, row->cells[c]) >= 0)
            return false;
        over_numbers |= !feature->nominal && !rbc_cell_is_missing(row->cells[c]);
    }
    return over_numbers;
}

static bool knows_heading(const void *context, const char *heading)
{
    const rbc_dataset *training = context;
    return rbc_ranking_heading(heading) != RBC_NO_RANKING ||
           (training && rbc_names_match(&training->feature_names, heading) >= 0);
}

static rbc_status survey_cell(column *own, const char *cell, rbc_error *err)
{
    if (own->holds_ranking || rbc_cell_is_missing(cell))
        return RBC_OK;
    if (rbc_cell_classify(cell) != RBC_CELL_TEXT) {
        own->numbers++;
        return RBC_OK;
    }
    own->texts++;
    own->repeats = own->repeats || rbc_names_find(&own->distinct, cell) >= 0;
    return own->repeats || strlen(cell) > RBC_MAX_NAME ? RBC_OK
                                                       : rbc_names_add(&own->distinct, cell, err);
}

static rbc_status survey_row(parser *p, const rbc_table *row, bool first, rbc_error *err)
{
    bool types = first && is_line_of_types(row);
    if (first && !types && is_line_of_units(p, row))
        return RBC_OK;
    for (int c = 0; c < row->columns; c++) {
        if (types)
            p->columns[c].nominal |= rbc_is_among(row->cells[c], nominal_types);
        else
            RBC_TRY(survey_cell(&p->columns[c], row->cells[c], err));
    }
    const char *ranking = row->cells[p->ranking.columns[0]];
    if (types || p->ranking.form != RBC_AS_NOTATION || rbc_cell_is_missing(ranking))
        return RBC_OK;
    return rbc_labels_collect(&p->reader->dataset->labels, ranking, err);
}

static rbc_status survey(parser *p, rbc_error *err)
{
    RBC_TRY(rbc_ranking_columns_find(p->table, &p->ranking, &p->reader->dataset->labels, err));
    for (int i = 0; i < p->ranking.count; i++)
        p->columns[p->ranking.columns[i]].holds_ranking = true;
    bool more, first = true;
    RBC_LOCAL_TABLE(ahead);
    RBC_TRY(rbc_table_twin(p->table, &ahead, err));
    for (; RBC_TRY_AND(rbc_table_next(ahead, &more, err), more); first = false)
        RBC_TRY(rbc_table_locate(ahead, survey_row(p, ahead, first, err), err));
    return first ? rbc_table_fail(p->table, err, RBC_ERR_INPUT, "no row follows the header")
                 : RBC_OK;
}

static rbc_status mark_nominal(parser *p, const char *name, rbc_error *err)
{
    for (int c = 0; c < p->table->columns; c++)
        if (rbc_is_word(p->table->header[c], name)) {
            p->columns[c].nominal = true;
            return RBC_OK;
        }
    rbc_error_unknown(err, "column", name, p->table->header, p->table->columns);
    return rbc_table_locate(p->table, RBC_ERR_INPUT, err);
}

static bool names_the_rows(const char *heading)
{
    return RBC_IS_AMONG(heading, "name", "id", "unnamed: 0" /* pandas */);
}

static bool holds_remarks(const column *own, const char *heading)
{
    return own->texts > own->numbers && RBC_IS_AMONG(heading, "comment", "comments", "description",
                                                     "note", "notes", "remark", "remarks");
}

/* Why a column of training data is no feature, or NULL if it is one. */
static const char *reason_to_skip(const column *own, const char *heading)
{
    if (*heading == '\0')
        return "has no heading";
    if (own->nominal)
        return NULL;
    if (names_the_rows(heading) ||
        (own->texts >= FEWEST_TO_BE_NAMES && !own->repeats && own->numbers < own->texts))
        return "only tells the rows apart";
    if (holds_remarks(own, heading))
        return "holds remarks";
    return own->numbers + own->texts == 0 ? "is empty" : NULL;
}

static rbc_status choose_feature(parser *p, int c, rbc_error *err)
{
    column *own = &p->columns[c];
    const char *heading = p->table->header[c];
    bool is_query = p->reader->dataset->training;
    const char *reason = is_query ? NULL : reason_to_skip(own, heading);
    own->feature = -1;
    if (own->holds_ranking || (*heading == '\0' && own->numbers + own->texts == 0))
        return RBC_OK;
    if (reason) {
        rbc_table_note(p->table, "skipping column %d, '%.60s', which %s", c + 1, heading, reason);
        return RBC_OK;
    }
    /* A little text among numbers is a fault, and is reported at its line. */
    bool nominal = own->nominal || own->texts > own->numbers;
    if (nominal && !own->nominal && own->numbers > 0)
        rbc_table_note(p->table,
                       "column '%.60s' has more text than numbers, so it is read as nominal",
                       heading);
    rbc_status status = rbc_reader_feature(p->reader, heading, nominal, &own->feature, err);
    if (status == RBC_OK && own->feature < 0 && rbc_ranking_heading(heading) == RBC_NO_RANKING &&
        !names_the_rows(heading))
        rbc_table_note(p->table,
                       "skipping column %d, '%.60s', which is no feature of the training data",
                       c + 1, heading);
    return status;
}

static rbc_status read_header(parser *p, rbc_error *err)
{
    const rbc_dataset *set = p->reader->dataset;
    if (!set->training)
        RBC_TRY(survey(p, err));
    for (const char *const *name = set->nominal; name && *name; name++)
        RBC_TRY(mark_nominal(p, *name, err));
    for (int c = 0; c < p->table->columns; c++) {
        RBC_TRY(rbc_table_locate(p->table, choose_feature(p, c, err), err));
        int feature = p->columns[c].feature;
        if (feature < 0 || rbc_schema_of(set)->features[feature].nominal)
            rbc_table_mark_text(p->table, c);
    }
    return rbc_table_locate(p->table, rbc_reader_check_header(p->reader, err), err);
}

static rbc_status read_feature(parser *p, int c, rbc_error *err)
{
    const rbc_dataset *set = p->reader->dataset;
    const char *cell = p->table->cells[c];
    int feature = p->columns[c].feature;
    if (feature < 0 || rbc_cell_is_missing(cell))
        return RBC_OK;
    if (rbc_schema_of(set)->features[feature].nominal)
        return rbc_table_locate(p->table, rbc_reader_nominal(p->reader, feature, cell, err), err);
    rbc_status status = rbc_table_double(p->table, c, &p->reader->values[feature], err);
    if (status == RBC_ERR_INPUT && err && !set->training &&
        rbc_cell_classify(cell) != RBC_CELL_NUMBER)
        rbc_error_set(err, "%s; if the column holds categories, use --nominal", err->message);
    return status;
}

static rbc_status read_row(parser *p, rbc_error *err)
{
    rbc_reader *reader = p->reader;
    if (p->table->row.is_hidden)
        return rbc_table_fail(p->table, err, RBC_ERR_INPUT,
                              "this row is hidden or struck through; show it or delete it");
    RBC_TRY(rbc_table_locate(p->table, rbc_reader_begin_row(reader, p->table->line, err), err));
    for (int c = 0; c < p->table->columns; c++)
        RBC_TRY(read_feature(p, c, err));
    if (!reader->dataset->training)
        RBC_TRY(rbc_ranking_columns_read(&p->ranking, p->table, &reader->dataset->labels,
                                         reader->preferences, err));
    rbc_reader_end_row(reader);
    return RBC_OK;
}

/* No header declares the labels of a `ranking` column, so a misspelt one would pass for new. */
static void note_odd_labels(const rbc_reader *reader)
{
    const rbc_dataset *set = reader->dataset;
    int labels = set->labels.count;
    int rows[RBC_MAX_LABELS] = {0}, last_row[RBC_MAX_LABELS] = {0};
    int64_t mentions = 0;
    for (int row = 0; row < set->count; row++) {
        rbc_preferences p = {labels + 1, &set->preferences[row * rbc_preferences_size(labels)]};
        for (int label = 0; label < labels; label++)
            if (rbc_is_known(p, label)) {
                rows[label]++;
                last_row[label] = row;
                mentions++;
            }
    }
    for (int label = 0; label < labels; label++)
        if (rows[label] == 1 && mentions >= (int64_t)FEWEST_TO_BE_USUAL * labels)
            rbc_source_note(reader->source, set->lines[last_row[label]],
                            "no other row has the label '%.60s'; is it misspelt?",
                            set->labels.names[label]);
    for (int label = 0; label < labels; label++)
        if (strchr(set->labels.names[label], ',')) {
            rbc_source_note(reader->source, set->lines[last_row[label]],
                            "'%.60s' is read as one label; write a tie as in b>a~c",
                            set->labels.names[label]);
            break;
        }
}

static rbc_status read_table(rbc_reader *reader, rbc_table *table, rbc_error *err)
{
    parser p = {.reader = reader, .table = table};
    p.columns = calloc(p.table->columns, sizeof *p.columns);
    rbc_status status = p.columns ? read_header(&p, err) : rbc_no_memory(err);
    for (bool more = true, first = true; status == RBC_OK && more; first = false) {
        int64_t next_line =
            1 + (first ? p.table->header_line : rbc_source_line_number(reader->source));
        status = rbc_table_next(p.table, &more, err);
        if (status != RBC_OK || !more || (first && is_line_of_types(p.table)))
            continue;
        /* Answers are matched to queries by their order, which a row that is passed over shifts. */
        if (reader->dataset->training && (first || reader->dataset->count > 0) &&
            p.table->line > next_line)
            rbc_oddity_add(&reader->empty, next_line);
        if (first && is_line_of_units(&p, p.table))
            rbc_table_note(p.table, "this row of units is skipped");
        else
            status = read_row(&p, err);
    }
    if (status == RBC_OK && !reader->dataset->training && p.ranking.form == RBC_AS_NOTATION)
        note_odd_labels(reader);
    for (int c = 0; p.columns && c < p.table->columns; c++)
        rbc_names_clear(&p.columns[c].distinct);
    free(p.columns);
    return status;
}

rbc_status rbc_read_ranking_table(rbc_reader *reader, rbc_error *err)
{
    RBC_LOCAL_TABLE(table);
    rbc_headings headings = {knows_heading, reader->dataset->training};
    RBC_TRY(rbc_table_open(reader->source, headings, &table, err));
    return rbc_is_library_export(table) ? rbc_read_library_export(reader, table, err)
                                        : read_table(reader, table, err);
}
