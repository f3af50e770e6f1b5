#include "cases/io/dataset_reader.h"

#include "rbc/base/arena.h"
#include "rbc/base/ascii.h"
#include "rbc/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const size_t MOST_VALUES = (size_t)1 << 29; /* once nominal features are spread out */

/* A dimension for each value takes memory in proportion to rows times values. A feature with more
 * values than this is a category: one dimension, which holds the value's number. */
enum { MOST_INDICATORS = 64 };

static bool starts_with(const char *line, size_t length, const char *word)
{
    return length >= strlen(word) && rbc_starts_with_word(line, word);
}

/* By content, since a file's name may be anything. */
static rbc_status detect_xarff(rbc_source *source, bool *xarff, rbc_error *err)
{
    enum { SEARCHED_LINES = 20 }; /* not counting comments and empty ones */
    *xarff = false;
    for (int searched = 0; !*xarff && searched < SEARCHED_LINES;) {
        const char *line;
        size_t length;
        rbc_status status = rbc_source_line(source, &line, &length, err);
        if (status != RBC_OK || !line)
            return status;
        for (; length > 0 && (*line == ' ' || *line == '\t'); length--)
            line++;
        searched += length > 0 && *line != '%';
        *xarff = starts_with(line, length, "@relation") || starts_with(line, length, "@attribute");
    }
    return RBC_OK;
}

/* scikit-lr's files have these in the place of a header. */
typedef struct {
    long rows, features, labels;
} table_shape;

/* A spreadsheet may have filled the line up with empty cells. */
static bool parse_shape(const char *line, size_t length, table_shape *shape)
{
    while (length > 0 && strchr(", \t", line[length - 1]))
        length--;
    char text[32];
    snprintf(text, sizeof text, "%.*s", (int)length, line);
    long *counts[] = {&shape->rows, &shape->features, &shape->labels};
    char *rest = text;
    for (int k = 0; k < 3; k++) {
        *counts[k] = strtol(rest, &rest, 10);
        if (*counts[k] < 1 || *rest++ != (k < 2 ? ',' : '\0'))
            return false;
    }
    return true;
}

/* Reads the rows under the header A1, A2, ..., L1, L2, ... */
static rbc_status read_shaped_table(rbc_reader *reader, table_shape shape, rbc_error *err)
{
    rbc_source *source = reader->source;
    const char *name = rbc_source_name(source), *line;
    if (shape.labels > RBC_MAX_LABELS || shape.features > RBC_MAX_LINE / 16)
        return rbc_fail(err, RBC_ERR_RANGE, "%s:1: there are too many features or labels", name);
    RBC_LOCAL(rbc_text_clear) rbc_text text = {0};
    for (long k = 1; k <= shape.features; k++)
        rbc_text_print(&text, "A%ld,", k);
    for (long k = 1; k <= shape.labels; k++)
        rbc_text_print(&text, "L%ld%c", k, k < shape.labels ? ',' : '\n');
    long rows = 0;
    size_t length;
    while (RBC_TRY_AND(rbc_source_line(source, &line, &length, err), line)) {
        rbc_text_print(&text, "%.*s\n", (int)length, line);
        rows += length > 0;
    }
    if (rows != shape.rows)
        return rbc_fail(err, RBC_ERR_INPUT, "%s:1: this line counts %ld rows, but %ld follow", name,
                        shape.rows, rows);
    rbc_read_options options = {.notes = rbc_source_options(source)->notes};
    if (text.failed)
        return rbc_no_memory(err);
    RBC_LOCAL_SOURCE(headed);
    RBC_TRY(rbc_source_from_memory(name, text.bytes, text.length, &options, &headed, err));
    reader->source = headed;
    rbc_status status = rbc_read_ranking_table(reader, err);
    reader->source = source;
    return status;
}

static rbc_status read_table(rbc_reader *reader, rbc_error *err)
{
    const char *line;
    size_t length;
    table_shape shape;
    RBC_TRY(rbc_source_line(reader->source, &line, &length, err));
    if (line && parse_shape(line, length, &shape))
        return read_shaped_table(reader, shape, err);
    rbc_source_rewind(reader->source);
    return rbc_read_ranking_table(reader, err);
}

static void note_oddity(const rbc_reader *reader, rbc_oddity oddity, const char *what)
{
    if (oddity.count > 0)
        rbc_source_note(reader->source, oddity.first_line, "%s (%" PRId64 " in all)", what,
                        oddity.count);
}

/* In a sorted file, a row's number gives its ranking away. But it may be a true time or size. */
static bool counts_the_rows(const rbc_dataset *set, int feature)
{
    enum { FEWEST_TO_COUNT = 20 };
    size_t width = set->feature_names.count;
    const double *values = &set->values[feature];
    for (int row = 1; row < set->count; row++)
        if (values[row * width] != values[0] + row)
            return false;
    return set->count >= FEWEST_TO_COUNT && !set->features[feature].nominal;
}

static rbc_status conclude(const rbc_reader *reader, rbc_error *err)
{
    const rbc_dataset *set = reader->dataset;
    const char *name = rbc_source_name(reader->source);
    if (set->count == 0 && !set->training)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s:%" PRId64 ": the file ends, and no row has a ranking", name,
                        rbc_source_line_number(reader->source));
    note_oddity(reader, reader->unranked, "a row that compares no labels is left out");
    note_oddity(reader, reader->empty, "an empty row is no query; write ? for a missing value");
    note_oddity(reader, reader->unseen,
                "a nominal value is not in the training data, and matches none there");
    note_oddity(reader, reader->recased,
                "a nominal value differs from another only in case, and is read as that one");
    for (int f = 0; f < set->feature_names.count; f++)
        if (counts_the_rows(set, f))
            rbc_note(&rbc_source_options(reader->source)->notes,
                     "%s: the feature '%.60s' counts the rows; remove it if it means nothing else",
                     name, set->feature_names.names[f]);
    return RBC_OK;
}

rbc_status rbc_dataset_read(rbc_dataset *dataset, rbc_source *source, rbc_error *err)
{
    rbc_reader reader = {.dataset = dataset, .source = source};
    RBC_LOCAL_ARENA(arena);
    if (dataset->training)
        reader.present = RBC_TAKE_ZEROS(&arena, bool, dataset->training->feature_names.count);
    if (arena.failed)
        return rbc_no_memory(err);
    bool xarff;
    RBC_TRY(rbc_source_hold(source, err));
    RBC_TRY(detect_xarff(source, &xarff, err));
    rbc_source_rewind(source);
    RBC_TRY(xarff ? rbc_read_xarff(&reader, err) : read_table(&reader, err));
    return conclude(&reader, err);
}

rbc_status rbc_dataset_load(rbc_dataset *dataset, const char *path, const rbc_read_options *options,
                            rbc_error *err)
{
    RBC_LOCAL_SOURCE(source);
    RBC_TRY(rbc_source_open(path, options, &source, err));
    return rbc_dataset_read(dataset, source, err);
}

void rbc_dataset_clear(rbc_dataset *dataset)
{
    for (int f = 0; f < dataset->feature_names.count; f++)
        rbc_names_clear(&dataset->features[f].values);
    rbc_names_clear(&dataset->feature_names);
    rbc_names_clear(&dataset->labels);
    free(dataset->features);
    free(dataset->values);
    free(dataset->preferences);
    free(dataset->lines);
    *dataset = (rbc_dataset){0};
}

static bool is_category(const rbc_feature *feature)
{
    return feature->nominal && feature->values.count > MOST_INDICATORS;
}

static int width_of(const rbc_feature *feature)
{
    return feature->nominal && !is_category(feature) ? feature->values.count : 1;
}

/* Fills width_of() dimensions, from `first` on. */
static void encode_feature(const rbc_dataset *dataset, int f, int first, rbc_examples *examples)
{
    const rbc_dataset *schema = rbc_schema_of(dataset);
    const rbc_feature *feature = &schema->features[f];
    for (int i = 0; i < width_of(feature); i++)
        examples->indicator[first + i] = feature->nominal;
    for (int row = 0; row < dataset->count; row++) {
        double value = dataset->values[(size_t)row * schema->feature_names.count + f];
        double *out = rbc_example_features(examples, row) + first;
        for (int i = 0; i < width_of(feature); i++)
            out[i] = feature->nominal && !isnan(value) ? value == i : value;
    }
}

/* The numbers are shuffled, since in a sorted file their order would give the rankings away to a
 * forest. A missing value counts as one more. False if there is no memory. */
static bool encode_category(const rbc_dataset *dataset, int f, int dimension,
                            rbc_examples *examples)
{
    const rbc_dataset *schema = rbc_schema_of(dataset);
    int unseen = schema->features[f].values.count, missing = unseen + 1;
    int *numbers = rbc_permutation(missing + 1, &(rbc_random){f});
    if (!numbers)
        return false;
    for (int row = 0; row < dataset->count; row++) {
        double value = dataset->values[(size_t)row * schema->feature_names.count + f];
        rbc_example_features(examples, row)[dimension] =
            numbers[isnan(value) ? missing : (int)value];
    }
    free(numbers);
    return true;
}

static bool encode(const rbc_dataset *dataset, rbc_examples *examples)
{
    const rbc_dataset *schema = rbc_schema_of(dataset);
    for (int f = 0, next = 0; f < schema->feature_names.count; f++) {
        if (is_category(&schema->features[f])) {
            examples->categories++;
            if (!encode_category(dataset, f, examples->dimensions - examples->categories, examples))
                return false;
        } else {
            encode_feature(dataset, f, next, examples);
            next += width_of(&schema->features[f]);
        }
    }
    return true;
}

rbc_status rbc_dataset_examples(const rbc_dataset *dataset, int neutral, rbc_examples *examples,
                                rbc_error *err)
{
    const rbc_dataset *schema = rbc_schema_of(dataset);
    size_t dimensions = 0;
    for (int f = 0; f < schema->feature_names.count; f++)
        dimensions += width_of(&schema->features[f]);
    *examples = (rbc_examples){0};
    if (dimensions * (dataset->count + 1) > MOST_VALUES)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "%d rows of %zu features and nominal values are too many", dataset->count,
                        dimensions);
    /* Queries have no preferences, and so need no labels. */
    rbc_label_space space = {dataset->labels.count, dataset->calibrated ? neutral : 0};
    RBC_TRY(rbc_examples_init(examples, space, dataset->count, (int)dimensions, err));
    if (!encode(dataset, examples))
        return rbc_no_memory(err);
    if (dataset->training)
        return RBC_OK;
    memcpy(examples->preferences, dataset->preferences,
           dataset->count * rbc_preferences_size(space.labels));
    return rbc_examples_rank(examples, err);
}
