/* What reads a workbook: its archive, its cells' formats and its sheets. */
#ifndef RBC_IO_XLSX_WORKSHEET_H
#define RBC_IO_XLSX_WORKSHEET_H

#include "rbc/base/names.h"
#include "rbc/base/text.h"
#include "rbc/io/cell/unit.h"
#include "rbc/io/xlsx/workbook.h"

#include <zip.h>

/* The XML parts of a workbook's zip archive, through libzip and expat. */

/* Receives a part's elements, by their names without a namespace. A failure ends the reading. */
typedef struct {
    rbc_status (*open)(void *context, const char *name, const char **attributes, rbc_error *err);
    /* `text` is what the element holds after its last child. May be NULL. */
    rbc_status (*close)(void *context, const char *name, const char *text, rbc_error *err);
    void *context;
} rbc_xml_handler;

/* The bytes must outlive the archive, which zip_discard() frees. */
rbc_status rbc_package_open(const char *bytes, size_t size, zip_t **out, rbc_error *err);
bool rbc_package_has(zip_t *archive, const char *part);
rbc_status rbc_package_read(zip_t *archive, const char *part, rbc_xml_handler handler,
                            rbc_error *err);

/* These name the part that lists the relationships of `part`, and the part that one of those has as
 * its target (ECMA-376, part 2). The package itself is "". The caller frees the name, which is NULL
 * if there is no memory. */
char *rbc_package_relationships(const char *part);
char *rbc_package_resolve(const char *part, const char *target);

/* The value of the attribute with that name in any namespace, or "". */
const char *rbc_xml_attribute(const char **attributes, const char *name);

/* What a cell's format says of its number (ECMA-376, part 1, sections 18.8.30 and 18.8.31). */

typedef enum { RBC_SHOWN_PLAIN, RBC_SHOWN_PERCENT, RBC_SHOWN_TIME, RBC_SHOWN_DATE } rbc_shown_as;

typedef struct {
    rbc_shown_as shown_as;
    char currency[RBC_UNIT_ROOM], unit[RBC_UNIT_ROOM]; /* or "" */
    bool is_struck;                                    /* through, by the cell's font */
} rbc_number_style;

rbc_number_style rbc_style_of_format(const char *code);
rbc_number_style rbc_style_of_built_in(long id);

/* Reads one sheet, with what the sheets of a workbook share. */

typedef struct {
    int32_t link; /* its number among `link_ids`, or -1 */
    bool hidden;
} rbc_sheet_entry;

struct rbc_workbook {
    rbc_text file;
    zip_t *archive;

    rbc_names link_ids;
    char **link_parts; /* NULL for a part that is no worksheet */
    size_t link_room;
    char *main_part, *strings_part, *styles_part;

    rbc_names sheet_names;
    rbc_sheet_entry *sheets;
    size_t sheet_room;

    rbc_text strings; /* each ends with a zero byte */
    uint32_t *string_starts;
    size_t string_count, string_room;

    rbc_number_style *styles; /* per cell style */
    size_t style_count, style_room;
    bool counts_from_1904;
    bool awaits_calculation; /* its writer could not calculate, and left zeros for the results */
};

/* Adds the content of a <t> element on one line, with its _xHHHH_ escapes undone. */
void rbc_add_xlsx_text(rbc_text *out, const char *text);

rbc_status rbc_worksheet_read(const rbc_workbook *workbook, const char *part, rbc_grid *out,
                              rbc_error *err);

#endif
