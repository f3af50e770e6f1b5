/* The top object of an instance file, for the readers of its catalogue and of its demands. */
#include "rbc/io/json/instance.h"

#include "rbc/base/array.h"

enum { FORMAT = 1 };

rbc_status rbc_instance_begin(rbc_json *json, rbc_source *source, rbc_error *err)
{
    rbc_source_rewind(source);
    rbc_source_stream(source);
    RBC_TRY(rbc_json_open(json, source, err));
    RBC_TRY(rbc_json_next(json, err));
    return rbc_json_expect(json, RBC_JSON_OBJECT, err);
}

static rbc_status check_format(rbc_json *json, rbc_error *err)
{
    int64_t format;
    RBC_TRY(rbc_json_count(json, &format, err));
    if (format != FORMAT)
        return rbc_json_fail(json, err, "this rbc reads format %d, not %s", FORMAT, json->text);
    return RBC_OK;
}

rbc_status rbc_instance_next_part(rbc_json *json, unsigned *seen, rbc_instance_part *part,
                                  rbc_error *err)
{
    static const char *const keys[] = {"components", "demands", "resources", "units",
                                       "objective",  "format",  "$schema"};
    enum { FORMAT_KEY = RBC_PART_OBJECTIVE + 1 };
    int key;
    *part = RBC_PART_END;
    while (RBC_JSON_HAS_MEMBER(json, keys, seen, &key, err)) {
        if (key < FORMAT_KEY) {
            *part = key;
            return rbc_json_expect(json, key >= RBC_PART_UNITS ? RBC_JSON_OBJECT : RBC_JSON_ARRAY,
                                   err);
        }
        RBC_TRY(key == FORMAT_KEY ? check_format(json, err)
                                  : rbc_json_expect(json, RBC_JSON_STRING, err));
    }
    return rbc_json_next(json, err); /* finds anything after the closing brace */
}
