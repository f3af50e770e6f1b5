#include "engine/input.h"

#include "rbc/io/catalog_csv.h"
#include "rbc/io/instance.h"

rbc_status rbc_input_read(rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    bool is_json;
    rbc_status status = rbc_json_detect(source, &is_json, err);
    if (status == RBC_OK && is_json)
        return rbc_instance_read(source, out, err);
    if (status == RBC_OK)
        status = rbc_catalog_read_csv(source, out, err);
    rbc_source_close(source);
    return status;
}

rbc_status rbc_input_load(const char *path, const rbc_read_options *options, rbc_catalog **out,
                          rbc_error *err)
{
    *out = NULL;
    rbc_source *source;
    rbc_status status = rbc_source_open(path, options, &source, err);
    return status == RBC_OK ? rbc_input_read(source, out, err) : status;
}
