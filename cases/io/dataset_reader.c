#include "cases/io/dataset_reader.h"

#include "rbc/base/array.h"

#include <math.h>

static const size_t MOST_BYTES = (size_t)1 << 32;
enum { MOST_ROWS = 100000000 };

rbc_status rbc_reader_feature(rbc_reader *reader, const char *name, bool nominal, int *feature,
                              rbc_error *err)
{
    rbc_dataset *set = reader->dataset;
    const rbc_names *names = &rbc_schema_of(set)->feature_names;
    *feature = set->training ? rbc_names_match(names, name) : rbc_names_find(names, name);
    if (*feature >= 0 && (!set->training || reader->present[*feature]))
        return rbc_fail(err, RBC_ERR_INPUT, "there are two features called '%.60s'", name);
    if (set->training) {
        if (*feature >= 0)
            reader->present[*feature] = true;
        return RBC_OK;
    }
    *feature = names->count;
    if (!rbc_reserve(set->features, set->feature_room, names->count + 1))
        return rbc_no_memory(err);
    set->features[*feature] = (rbc_feature){.nominal = nominal};
    return rbc_names_add(&set->feature_names, name, err);
}

static bool has_any_feature(const rbc_reader *reader)
{
    for (int f = 0; reader->present && f < reader->dataset->training->feature_names.count; f++)
        if (reader->present[f])
            return true;
    return false;
}

rbc_status rbc_reader_check_header(const rbc_reader *reader, rbc_error *err)
{
    const rbc_dataset *schema = rbc_schema_of(reader->dataset);
    if (schema->feature_names.count == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "there is no feature to learn from");
    if (schema->labels.count < 2)
        return rbc_fail(err, RBC_ERR_INPUT, "a ranking needs at least two labels");
    bool may_lack_some = schema->holds_demands && has_any_feature(reader);
    for (int f = 0; reader->present && !may_lack_some && f < schema->feature_names.count; f++)
        if (!reader->present[f])
            return rbc_fail(err, RBC_ERR_INPUT,
                            "the feature '%.60s' of the training data is missing",
                            schema->feature_names.names[f]);
    return RBC_OK;
}

rbc_status rbc_reader_begin_row(rbc_reader *reader, int64_t line, rbc_error *err)
{
    rbc_dataset *set = reader->dataset;
    size_t row = set->count;
    size_t features = rbc_schema_of(set)->feature_names.count;
    size_t size = set->training ? 0 : rbc_preferences_size(set->labels.count);
    if (row == MOST_ROWS || (row + 1) * (size + features * sizeof(double)) > MOST_BYTES)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "with this many features and labels, %zu rows are the most", row);
    if (!rbc_reserve(set->values, set->value_room, (row + 1) * features) ||
        !rbc_reserve(set->preferences, set->preference_room, (row + 1) * size + 1) ||
        !rbc_reserve(set->lines, set->line_room, row + 1))
        return rbc_no_memory(err);
    set->lines[row] = line;
    reader->values = &set->values[row * features];
    for (size_t f = 0; f < features; f++)
        reader->values[f] = rbc_schema_of(set)->holds_demands ? 0 : NAN;
    reader->preferences = (rbc_preferences){set->labels.count + 1, &set->preferences[row * size]};
    memset(reader->preferences.at_least, 0, size);
    return RBC_OK;
}

void rbc_reader_end_row(rbc_reader *reader)
{
    rbc_dataset *set = reader->dataset;
    if (!set->training && !rbc_preferences_have_pair(reader->preferences)) {
        rbc_oddity_add(&reader->unranked, set->lines[set->count]);
        return;
    }
    set->calibrated |= !set->training && rbc_is_known(reader->preferences, set->labels.count);
    set->count++;
}

rbc_status rbc_reader_nominal(rbc_reader *reader, int feature, const char *value, rbc_error *err)
{
    rbc_dataset *set = reader->dataset;
    rbc_names *known = &rbc_schema_of(set)->features[feature].values;
    int index = rbc_names_find(known, value);
    if (index < 0) {
        index = rbc_names_find_any_case(known, value);
        if (index >= 0 && !set->training)
            rbc_oddity_add(&reader->recased, set->lines[set->count]);
    }
    reader->values[feature] = index >= 0 ? index : known->count;
    if (index >= 0)
        return RBC_OK;
    if (!set->training)
        return rbc_names_add(known, value, err);
    rbc_oddity_add(&reader->unseen, set->lines[set->count]);
    return RBC_OK;
}
