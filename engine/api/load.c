#include "engine/api/load.h"

#include "rbc/io/format.h"
#include "rbc/io/json/instance.h"
#include "rbc/io/mip/mip_reader.h"
#include "rbc/io/reader/catalog_reader.h"
#include "rbc/io/reader/catalog_roles.h"

/* Options that a later table may take are left to that. */
static rbc_status refuse_table_options(const rbc_source *source, rbc_error *err)
{
    const rbc_read_options *options = rbc_source_options(source);
    rbc_role_set refused = RBC_CATALOG_ROLES & ~(options->more_tables ? RBC_SHARED_ROLES : 0);
    bool needs_table = options->amounts || options->units.count > 0 ||
                       (options->conditions.count > 0 && !options->more_tables);
    for (int k = 0; k < options->columns.count; k++) {
        const char *heading;
        needs_table |=
            (refused | RBC_ROLE(NONE)) >> rbc_role_of_choice(options->columns.items[k], &heading) &
            1;
    }
    if (!needs_table)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT,
                    "%s: --column, --where, --unit and --amounts need a catalogue that is a table",
                    rbc_source_name(source));
}

rbc_status rbc_input_read(rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    rbc_file_format format;
    rbc_status status = rbc_format_of_source(source, &format, err);
    if (status == RBC_OK && format != RBC_FILE_CSV)
        status = refuse_table_options(source, err);
    if (status == RBC_OK && format == RBC_FILE_JSON)
        return rbc_instance_read(source, out, err);
    if (status == RBC_OK)
        status = format == RBC_FILE_CSV ? rbc_catalog_read_table(source, out, err)
                                        : rbc_mip_read(source, format, out, err);
    rbc_source_close(source);
    return status;
}

rbc_status rbc_input_open(rbc_input input, const char *what, rbc_strings sheets,
                          const rbc_read_options *options, rbc_source **out, rbc_error *err)
{
    *out = NULL;
    if (!input.bytes)
        return input.path ? rbc_source_open_sheet(input.path, sheets, options, out, err)
                          : rbc_fail(err, RBC_ERR_INPUT, "%s: there is no path and no text", what);
    const char *name = input.path ? input.path : what;
    rbc_status status = rbc_source_from_memory(name, input.bytes, input.size, options, out, err);
    if (status == RBC_OK && sheets.count > 0)
        status = rbc_source_turn_to(*out, sheets.items[0], err);
    if (status != RBC_OK) {
        rbc_source_close(*out);
        *out = NULL;
    }
    return status;
}

rbc_status rbc_input_load(const char *path, const rbc_read_options *options, rbc_catalog **out,
                          rbc_error *err)
{
    *out = NULL;
    rbc_source *source;
    RBC_TRY(rbc_source_open_sheet(path, options ? options->sheets : (rbc_strings){0}, options,
                                  &source, err));
    return rbc_input_read(source, out, err);
}
