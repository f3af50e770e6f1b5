#include "rbc/io/format.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"

#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

typedef struct {
    const char *text;
    rbc_file_format format;
} sign;

static bool ends_with(const char *text, size_t length, const char *end)
{
    return length >= strlen(end) && rbc_starts_with_word(text + length - strlen(end), end);
}

static rbc_file_format format_of_extension(const char *path, size_t length)
{
    static const sign extensions[] = {{".csv", RBC_FILE_CSV},
                                      {".json", RBC_FILE_JSON},
                                      {".mps", RBC_FILE_MPS},
                                      {".lp", RBC_FILE_LP}};
    for (int i = 0; i < RBC_COUNT(extensions); i++)
        if (ends_with(path, length, extensions[i].text))
            return extensions[i].format;
    return RBC_FILE_UNKNOWN;
}

rbc_file_format rbc_format_of_name(const char *path)
{
    return format_of_extension(path, strlen(path));
}

bool rbc_is_workbook_path(const char *path)
{
    return path && ends_with(path, strlen(path), ".xlsx");
}

/* As against the rest of a table's title, such as "Max load". */
static bool is_objective(const char *text)
{
    enum { SHORT_NAME = 2 };
    return strlen(text) <= SHORT_NAME || strchr("-0123456789", *text) || strpbrk(text, "+:\\");
}

static rbc_file_format format_of_heading(char *line)
{
    static const sign words[] = {{"NAME", RBC_FILE_MPS},     {"ROWS", RBC_FILE_MPS},
                                 {"OBJSENSE", RBC_FILE_MPS}, {"OBJNAME", RBC_FILE_MPS},
                                 {"minimize", RBC_FILE_LP},  {"maximize", RBC_FILE_LP},
                                 {"minimise", RBC_FILE_LP},  {"maximise", RBC_FILE_LP}};
    static const char *const everyday_words[] = {"min", "max", "minimum", "maximum"};
    size_t length = strcspn(line, BLANKS);
    const char *rest = line + length + strspn(line + length, BLANKS);
    line[length] = '\0';
    for (int i = 0; i < RBC_COUNT(words); i++) {
        bool any_case = words[i].format == RBC_FILE_LP || *rest == '\0';
        if (any_case ? rbc_is_word(line, words[i].text) : strcmp(line, words[i].text) == 0)
            return words[i].format;
    }
    for (int i = 0; i < RBC_COUNT(everyday_words); i++)
        if (rbc_is_word(line, everyday_words[i]) && is_objective(rest))
            return RBC_FILE_LP;
    return RBC_FILE_CSV;
}

/* Unknown for an empty line or a comment, which say too little. */
static rbc_file_format format_of_line(const char *line, size_t length)
{
    for (; length > 0 && strchr(BLANKS, *line); length--)
        line++;
    if (length == 0 || *line == '*')
        return RBC_FILE_UNKNOWN;
    if (*line == '{' || *line == '\\')
        return *line == '{' ? RBC_FILE_JSON : RBC_FILE_LP;
    if (memchr(line, ',', length) || memchr(line, ';', length) || memchr(line, '\t', length))
        return RBC_FILE_CSV;
    char start[80];
    snprintf(start, sizeof start, "%.*s", (int)(length < sizeof start ? length : sizeof start),
             line);
    start[strcspn(start, "\r\n")] = '\0';
    return format_of_heading(start);
}

rbc_status rbc_format_of_source(rbc_source *source, rbc_file_format *format, rbc_error *err)
{
    const char *name = rbc_source_name(source);
    size_t stem = strlen(name) - (ends_with(name, strlen(name), ".gz") ? strlen(".gz") : 0);
    *format = format_of_extension(name, stem);
    rbc_status status = RBC_OK;
    rbc_source_rewind(source);
    while (status == RBC_OK && *format == RBC_FILE_UNKNOWN) {
        const char *piece;
        size_t length;
        status = rbc_source_piece(source, '\n', &piece, &length, err);
        *format = length > 0 ? format_of_line(piece, length) : RBC_FILE_CSV;
    }
    rbc_source_rewind(source);
    return status;
}
