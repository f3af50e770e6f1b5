/* What a build without the feature `xlsx` has in place of workbooks. */
#include "rbc/io/xlsx/workbook.h"
#include "rbc/io/xlsx/workbook_writer.h"

static rbc_status refuse(rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT,
                    "this rbc was built without workbooks; use CSV, or build with -Dxlsx=enabled");
}

rbc_status rbc_workbook_open(rbc_text *file, rbc_workbook **out, rbc_error *err)
{
    rbc_text_clear(file);
    *out = NULL;
    return refuse(err);
}

void rbc_workbook_close(rbc_workbook *workbook)
{
    (void)workbook;
}

rbc_status rbc_workbook_sheet(const rbc_workbook *workbook, const char *name, rbc_sheet *out,
                              rbc_error *err)
{
    (void)workbook, (void)name, (void)out;
    return refuse(err);
}

rbc_status rbc_workbook_check_support(rbc_error *err)
{
    return refuse(err);
}

rbc_status rbc_workbook_write(const rbc_sheet_table *sheets, int count, rbc_text *out,
                              rbc_error *err)
{
    (void)sheets, (void)count, (void)out;
    return refuse(err);
}
