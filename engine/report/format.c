/* Which format an output gets. */
#include "engine/report/print.h"

#include "rbc/io/atomic_file.h"
#include "rbc/io/xlsx/workbook_writer.h"

#include <strings.h>

static const struct {
    const char *name, *extensions;
} formats[] = {
    [RBC_FORMAT_TEXT] = {"text", ".txt .log .out"},
    [RBC_FORMAT_CSV] = {"csv", ".csv"},
    [RBC_FORMAT_JSON] = {"json", ".json .jsonl"},
    [RBC_FORMAT_ORDER] = {"order", ""},
    [RBC_FORMAT_DOT] = {"dot", ".dot"},
    [RBC_FORMAT_HTML] = {"html", ".html .htm"},
    [RBC_FORMAT_WORKBOOK] = {"", ".xlsx"},
};

/* A format that is named may go into a file of any extension but these. */
static const char documents[] = ".pdf .png .jpg .svg .html .xlsx .xlsm .xls .ods .docx .gz .zip";

static bool is_listed(const char *extension, const char *list)
{
    size_t length = strlen(extension);
    for (const char *known = list; (known = strchr(known, '.')); known++)
        if (strcspn(known, " ") == length && strncasecmp(known, extension, length) == 0)
            return true;
    return false;
}

static rbc_status refuse_extension(const char *path, unsigned offered, rbc_error *err)
{
    rbc_text known = {0};
    for (int k = 0; k < RBC_COUNT(formats); k++)
        if (offered >> k & 1 && *formats[k].extensions)
            rbc_text_print(&known, " %s", formats[k].extensions);
    rbc_error_set(err, "%s: this cannot be written as %s; the name may end in one of%s", path,
                  rbc_path_extension(path), rbc_text_string(&known));
    rbc_text_clear(&known);
    return RBC_ERR_INPUT;
}

rbc_status rbc_output_format_of(const char *name, const char *path, unsigned offered,
                                rbc_output_format *out, rbc_error *err)
{
    const char *extension = path ? rbc_path_extension(path) : "";
    int named = -1, promised = -1;
    for (int k = 0; k < RBC_COUNT(formats); k++) {
        if (offered >> k & 1 && name && *name && strcmp(name, formats[k].name) == 0)
            named = k;
        if (offered >> k & 1 && is_listed(extension, formats[k].extensions))
            promised = k;
    }
    if (name && named < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "--format: there is no format '%s'", name);
    if (promised == RBC_FORMAT_WORKBOOK && (!name || named == RBC_FORMAT_ORDER)) {
        *out = RBC_FORMAT_WORKBOOK;
        return rbc_workbook_check_support(err);
    }
    if (name && named != promised && is_listed(extension, documents))
        return rbc_fail(err, RBC_ERR_INPUT, "%s: --format %s does not make a %s file", path, name,
                        extension);
    bool is_number = !extension[strspn(extension, ".0123456789")]; /* as in run.2, or none at all */
    if (name || promised >= 0)
        *out = name ? named : promised;
    else if (is_number)
        *out = __builtin_ctz(offered);
    else
        return refuse_extension(path, offered, err);
    return RBC_OK;
}
