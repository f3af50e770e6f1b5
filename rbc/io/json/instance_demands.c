/* The demands of an instance file, one at a time. */
#include "rbc/io/json/instance.h"

#include "rbc/base/array.h"
#include "rbc/io/table/asked.h"
#include "rbc/model/blend.h"

#include <stdlib.h>

/* To the start of the demands, or else to the end of the file. */
static rbc_status skip_other_parts(rbc_instance_demands *demands, rbc_error *err)
{
    rbc_instance_part part;
    demands->ended = true;
    while (RBC_TRY_AND(rbc_instance_next_part(&demands->json, &demands->seen_parts, &part, err),
                       part != RBC_PART_END && part != RBC_PART_DEMANDS))
        RBC_TRY(rbc_json_skip(&demands->json, err));
    demands->ended = part == RBC_PART_END;
    return RBC_OK;
}

rbc_status rbc_instance_demands_open(rbc_instance_demands *demands, const rbc_catalog *catalog,
                                     rbc_source *source, rbc_error *err)
{
    *demands = (rbc_instance_demands){
        .listed_in = calloc(2 * (size_t)catalog->model.resources + 1, sizeof(int64_t))};
    if (!demands->listed_in)
        return rbc_no_memory(err);
    RBC_TRY(rbc_instance_begin(&demands->json, source, err));
    RBC_TRY(skip_other_parts(demands, err));
    return demands->ended ? rbc_json_fail(&demands->json, err, "the file has no \"demands\"")
                          : RBC_OK;
}

void rbc_instance_demands_close(rbc_instance_demands *demands)
{
    rbc_json_close(&demands->json);
    free(demands->listed_in);
}

static rbc_status read_ratio(rbc_json *json, rbc_asked *asked, rbc_demand *demand, rbc_error *err)
{
    rbc_number value;
    RBC_TRY(rbc_json_next(json, err));
    if (json->kind == RBC_JSON_NULL)
        return RBC_OK;
    if (json->kind == RBC_JSON_STRING && strchr(json->text, '%'))
        RBC_TRY(rbc_json_locate(
            json,
            rbc_asked_read(demand->catalog, asked, json->text, RBC_DECIMAL_POINT, 0, &value, err),
            err));
    else
        RBC_TRY(rbc_json_number(json, false, &value, err));
    return rbc_asked_state(asked, &value, demand, err);
}

static rbc_status read_amount(rbc_instance_demands *demands, rbc_demand *demand, rbc_side side,
                              rbc_error *err)
{
    rbc_json *json = &demands->json;
    rbc_asked asked;
    RBC_TRY(rbc_json_locate(json, rbc_asked_match(demand->catalog, json->text, side, &asked, err),
                            err));
    if (asked.is_ratio)
        return read_ratio(json, &asked, demand, err);
    int64_t *listed_in = &demands->listed_in[2 * asked.resource + (side == RBC_AT_MOST)];
    if (*listed_in == demands->position)
        return rbc_json_fail(json, err, "duplicate resource '%.100s'", json->text);
    *listed_in = demands->position;
    RBC_TRY(rbc_json_next(json, err));
    if (json->kind == RBC_JSON_NULL)
        return RBC_OK;
    rbc_number amount;
    RBC_TRY(rbc_json_number(json, false, &amount, err));
    if (amount.numerator != 0)
        RBC_TRY(rbc_json_locate(json, rbc_refuse_percentage(demand->catalog, asked.resource, err),
                                err));
    return rbc_demand_bound(demand, asked.resource, side, amount, err);
}

static rbc_status read_amounts(rbc_instance_demands *demands, rbc_demand *demand, rbc_side side,
                               rbc_error *err)
{
    RBC_TRY(rbc_json_expect(&demands->json, RBC_JSON_OBJECT, err));
    while (RBC_JSON_HAS_NEXT(&demands->json, err))
        RBC_TRY(read_amount(demands, demand, side, err));
    return RBC_OK;
}

static rbc_status read_name(const rbc_json *json, rbc_demand *demand, rbc_error *err)
{
    if (json->kind != RBC_JSON_NUMBER && rbc_json_expect(json, RBC_JSON_STRING, err) != RBC_OK)
        return RBC_ERR_INPUT;
    return rbc_demand_rename(demand, json->text, err);
}

rbc_status rbc_instance_demands_next(rbc_instance_demands *demands, rbc_demand *demand,
                                     int64_t *line, rbc_error *err)
{
    static const char *const keys[] = {"name", [RBC_AT_LEAST] = "needs", [RBC_AT_MOST] = "at_most"};
    rbc_json *json = &demands->json;
    *line = 0;
    if (demands->ended)
        return RBC_OK;
    if (!RBC_JSON_HAS_NEXT(json, err))
        return skip_other_parts(demands, err);
    *line = rbc_source_line_number(json->source);
    demands->position++;
    unsigned seen = 0;
    int key;
    RBC_TRY(rbc_json_expect(json, RBC_JSON_OBJECT, err));
    while (RBC_JSON_HAS_MEMBER(json, keys, &seen, &key, err))
        RBC_TRY(key == 0 ? read_name(json, demand, err) : read_amounts(demands, demand, key, err));
    return RBC_OK;
}

bool rbc_instance_demands_pass_over(rbc_instance_demands *demands)
{
    enum { FILE_AND_LIST = 2 };
    return rbc_json_leave(&demands->json, FILE_AND_LIST, NULL) == RBC_OK;
}
