/* Which format a file has. */
#ifndef RBC_IO_FORMAT_H
#define RBC_IO_FORMAT_H

#include "rbc/io/source.h"

typedef enum {
    RBC_FILE_UNKNOWN,
    RBC_FILE_CSV,
    RBC_FILE_JSON,
    RBC_FILE_MPS,
    RBC_FILE_LP
} rbc_file_format;

/* By its extension, in any letter case. */
rbc_file_format rbc_format_of_name(const char *path);

bool rbc_is_workbook_path(const char *path); /* accepts NULL */

/* By its name, less any ".gz", or else by how it starts. Never unknown: a table can start with
 * anything. Leaves the source at its start, and has waited for no more of a pipe than its first
 * line of text. */
rbc_status rbc_format_of_source(rbc_source *source, rbc_file_format *format, rbc_error *err);

#endif
