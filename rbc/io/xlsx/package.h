/* The XML parts of a workbook's zip archive, through libzip and expat. */
#ifndef RBC_IO_XLSX_PACKAGE_H
#define RBC_IO_XLSX_PACKAGE_H

#include "rbc/base/text.h"

#include <zip.h>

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

#endif
