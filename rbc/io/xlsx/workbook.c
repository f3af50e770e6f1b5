/* A workbook's list of sheets, its shared strings and its styles (ECMA-376, part 1, section 18). */
#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/xlsx/worksheet.h"

enum { MOST_ENTRIES = 1 << 20 }; /* links, sheets or styles: far above what Excel allows */

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static bool is_true(const char *value)
{
    return is(value, "1") || is(value, "true");
}

static rbc_status too_many(const char *what, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_RANGE, "the workbook has too many %s", what);
}

static rbc_status on_main_link(void *context, const char *name, const char **attributes,
                               rbc_error *err)
{
    rbc_workbook *w = context;
    const char *type = strrchr(rbc_xml_attribute(attributes, "Type"), '/');
    if (!is(name, "Relationship") || !type || !is(type, "/officeDocument") || w->main_part)
        return RBC_OK;
    w->main_part = rbc_package_resolve("", rbc_xml_attribute(attributes, "Target"));
    return w->main_part ? RBC_OK : rbc_no_memory(err);
}

static rbc_status on_link(void *context, const char *name, const char **attributes, rbc_error *err)
{
    rbc_workbook *w = context;
    const char *id = rbc_xml_attribute(attributes, "Id");
    const char *target = rbc_xml_attribute(attributes, "Target");
    const char *type = strrchr(rbc_xml_attribute(attributes, "Type"), '/');
    if (!is(name, "Relationship") || !type || rbc_names_find(&w->link_ids, id) >= 0)
        return RBC_OK;
    if (w->link_ids.count == MOST_ENTRIES)
        return too_many("parts", err);
    if (!rbc_reserve(w->link_parts, w->link_room, w->link_ids.count + 1))
        return rbc_no_memory(err);
    char **part = &w->link_parts[w->link_ids.count];
    *part = NULL;
    rbc_status status = rbc_names_add(&w->link_ids, id, err);
    if (is(type, "/sharedStrings"))
        part = &w->strings_part;
    else if (is(type, "/styles"))
        part = &w->styles_part;
    else if (!is(type, "/worksheet"))
        return status;
    if (status != RBC_OK || *part)
        return status;
    *part = rbc_package_resolve(w->main_part, target);
    return *part ? RBC_OK : rbc_no_memory(err);
}

static rbc_status on_sheet(void *context, const char *name, const char **attributes, rbc_error *err)
{
    rbc_workbook *w = context;
    if (is(name, "workbookPr"))
        w->counts_from_1904 |= is_true(rbc_xml_attribute(attributes, "date1904"));
    if (is(name, "calcPr"))
        w->awaits_calculation = is_true(rbc_xml_attribute(attributes, "fullCalcOnLoad"));
    const char *title = rbc_xml_attribute(attributes, "name");
    int32_t link = rbc_names_find(&w->link_ids, rbc_xml_attribute(attributes, "id"));
    if (!is(name, "sheet") || link < 0 || !w->link_parts[link] ||
        rbc_names_find(&w->sheet_names, title) >= 0)
        return RBC_OK;
    if (w->sheet_names.count == MOST_ENTRIES)
        return too_many("sheets", err);
    if (!rbc_reserve(w->sheets, w->sheet_room, w->sheet_names.count + 1))
        return rbc_no_memory(err);
    bool hidden = rbc_contains_word(rbc_xml_attribute(attributes, "state"), "hidden");
    w->sheets[w->sheet_names.count] = (rbc_sheet_entry){link, hidden};
    return rbc_names_add(&w->sheet_names, title, err);
}

typedef struct {
    rbc_workbook *workbook;
    bool in_phonetics; /* a guide to pronunciation, which is no part of the text */
} string_reader;

static rbc_status open_string(void *context, const char *name, const char **attributes,
                              rbc_error *err)
{
    (void)attributes;
    string_reader *r = context;
    rbc_workbook *w = r->workbook;
    r->in_phonetics |= is(name, "rPh");
    if (!is(name, "si"))
        return RBC_OK;
    if (!rbc_reserve(w->string_starts, w->string_room, w->string_count + 1))
        return rbc_no_memory(err);
    rbc_text_add_bytes(&w->strings, "", 1);
    w->string_starts[w->string_count++] = (uint32_t)w->strings.length;
    return RBC_OK;
}

static rbc_status close_string(void *context, const char *name, const char *text, rbc_error *err)
{
    string_reader *r = context;
    rbc_text *strings = &r->workbook->strings;
    if (is(name, "rPh"))
        r->in_phonetics = false;
    else if (is(name, "t") && !r->in_phonetics)
        rbc_add_xlsx_text(strings, text);
    return strings->length > RBC_MAX_GRID ? too_many("strings", err) : RBC_OK;
}

typedef struct {
    rbc_workbook *workbook;
    rbc_names format_ids; /* of the workbook's own formats */
    rbc_number_style *formats;
    size_t format_room;
    bool *is_struck; /* per font */
    size_t font_count, font_room;
    bool in_cell_styles;
} style_reader;

static rbc_status open_style(void *context, const char *name, const char **attributes,
                             rbc_error *err)
{
    style_reader *r = context;
    rbc_workbook *w = r->workbook;
    const char *id = rbc_xml_attribute(attributes, "numFmtId");
    int32_t own = rbc_names_find(&r->format_ids, id);
    if (w->style_count == MOST_ENTRIES || r->format_ids.count == MOST_ENTRIES ||
        r->font_count == MOST_ENTRIES)
        return too_many("styles", err);
    r->in_cell_styles |= is(name, "cellXfs");
    if (is(name, "font")) {
        if (!rbc_reserve(r->is_struck, r->font_room, r->font_count + 1))
            return rbc_no_memory(err);
        r->is_struck[r->font_count++] = false;
    } else if (is(name, "strike") && r->font_count > 0) {
        const char *value = rbc_xml_attribute(attributes, "val");
        r->is_struck[r->font_count - 1] = *value == '\0' || is_true(value);
    }
    if (is(name, "numFmt") && own < 0 && !r->in_cell_styles) {
        if (!rbc_reserve(r->formats, r->format_room, r->format_ids.count + 1))
            return rbc_no_memory(err);
        r->formats[r->format_ids.count] =
            rbc_style_of_format(rbc_xml_attribute(attributes, "formatCode"));
        return rbc_names_add(&r->format_ids, id, err);
    }
    if (!r->in_cell_styles || !is(name, "xf"))
        return RBC_OK;
    if (!rbc_reserve(w->styles, w->style_room, w->style_count + 1))
        return rbc_no_memory(err);
    rbc_number_style *style = &w->styles[w->style_count++];
    size_t font = strtoul(rbc_xml_attribute(attributes, "fontId"), NULL, 10);
    *style = own >= 0 ? r->formats[own] : rbc_style_of_built_in(strtol(id, NULL, 10));
    style->is_struck = font < r->font_count && r->is_struck[font];
    return RBC_OK;
}

static rbc_status read_shared_parts(rbc_workbook *w, rbc_error *err)
{
    string_reader strings = {.workbook = w};
    style_reader styles = {.workbook = w};
    rbc_status status = RBC_OK;
    if (w->strings_part)
        status = rbc_package_read(w->archive, w->strings_part,
                                  (rbc_xml_handler){open_string, close_string, &strings}, err);
    rbc_text_add_bytes(&w->strings, "", 1);
    if (status == RBC_OK && w->styles_part)
        status = rbc_package_read(w->archive, w->styles_part,
                                  (rbc_xml_handler){open_style, NULL, &styles}, err);
    rbc_names_clear(&styles.format_ids);
    free(styles.formats);
    free(styles.is_struck);
    return status == RBC_OK && w->strings.failed ? rbc_no_memory(err) : status;
}

static rbc_status read_relationships(rbc_workbook *w, const char *part, rbc_xml_handler handler,
                                     rbc_error *err)
{
    char *list = rbc_package_relationships(part);
    rbc_status status = list ? RBC_OK : rbc_no_memory(err);
    if (list && rbc_package_has(w->archive, list))
        status = rbc_package_read(w->archive, list, handler, err);
    free(list);
    return status;
}

rbc_status rbc_workbook_open(rbc_text *file, rbc_workbook **out, rbc_error *err)
{
    rbc_workbook *w = *out = calloc(1, sizeof *w);
    if (!w) {
        rbc_text_clear(file);
        return rbc_no_memory(err);
    }
    w->file = *file;
    RBC_TRY(rbc_package_open(w->file.bytes, w->file.length, &w->archive, err));
    RBC_TRY(read_relationships(w, "", (rbc_xml_handler){on_main_link, NULL, w}, err));
    if (w->main_part && !rbc_contains_word(w->main_part, ".bin")) {
        RBC_TRY(read_relationships(w, w->main_part, (rbc_xml_handler){on_link, NULL, w}, err));
        RBC_TRY(
            rbc_package_read(w->archive, w->main_part, (rbc_xml_handler){on_sheet, NULL, w}, err));
    }
    if (w->sheet_names.count == 0)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "this zip archive is no .xlsx workbook; unpack it, or in the spreadsheet "
                        "program save it as .xlsx or CSV");
    return read_shared_parts(w, err);
}

void rbc_workbook_close(rbc_workbook *workbook)
{
    if (!workbook)
        return;
    if (workbook->archive)
        zip_discard(workbook->archive);
    for (int32_t k = 0; k < workbook->link_ids.count; k++)
        free(workbook->link_parts[k]);
    rbc_names_clear(&workbook->link_ids);
    rbc_names_clear(&workbook->sheet_names);
    rbc_text_clear(&workbook->file);
    rbc_text_clear(&workbook->strings);
    free(workbook->link_parts);
    free(workbook->main_part);
    free(workbook->strings_part);
    free(workbook->styles_part);
    free(workbook->sheets);
    free(workbook->string_starts);
    free(workbook->styles);
    free(workbook);
}

/* Those that are not hidden, but for one. */
static void list_sheets(const rbc_workbook *workbook, int32_t except, rbc_error *list)
{
    list->message[0] = '\0';
    for (int32_t k = 0; k < workbook->sheet_names.count; k++)
        if (k != except && !workbook->sheets[k].hidden)
            rbc_error_set(list, "%s%s'%s'", list->message, *list->message ? ", " : "",
                          workbook->sheet_names.names[k]);
}

rbc_status rbc_workbook_sheet(const rbc_workbook *workbook, const char *name, rbc_sheet *out,
                              rbc_error *err)
{
    const rbc_names *names = &workbook->sheet_names;
    int32_t k = name ? rbc_names_match(names, name) : 0;
    while (!name && k < names->count && workbook->sheets[k].hidden)
        k++;
    if (k < 0 || !name)
        list_sheets(workbook, k, &out->others);
    if (k < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "there is no sheet '%.100s', only %s", name,
                        out->others.message);
    if (k == names->count)
        return rbc_fail(err, RBC_ERR_INPUT, "the workbook shows no sheet of cells");
    out->name = names->names[k];
    return rbc_worksheet_read(workbook, workbook->link_parts[workbook->sheets[k].link], &out->grid,
                              err);
}
