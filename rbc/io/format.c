#include "rbc/io/format.h"

#include <string.h>
#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const char *text;
    rbc_file_format format;
} sign;

rbc_file_format rbc_format_of_name(const char *path)
{
    static const sign extensions[] = {{".csv", RBC_FILE_CSV},
                                      {".json", RBC_FILE_JSON},
                                      {".mps", RBC_FILE_MPS},
                                      {".lp", RBC_FILE_LP}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT(extensions); i++)
        if (strcasecmp(extension, extensions[i].text) == 0)
            return extensions[i].format;
    return RBC_FILE_UNKNOWN;
}

/* Unknown for an empty line or a comment, which say too little. */
static rbc_file_format format_of_line(const char *line, size_t length)
{
    static const sign words[] = {
        {"NAME", RBC_FILE_MPS},    {"ROWS", RBC_FILE_MPS},    {"OBJSENSE", RBC_FILE_MPS},
        {"Minimize", RBC_FILE_LP}, {"Maximize", RBC_FILE_LP}, {"minimize", RBC_FILE_LP},
        {"maximize", RBC_FILE_LP}, {"MINIMIZE", RBC_FILE_LP}, {"MAXIMIZE", RBC_FILE_LP}};
    for (; length > 0 && strchr(" \t\r\n", *line); length--)
        line++;
    if (length == 0 || *line == '*')
        return RBC_FILE_UNKNOWN;
    if (*line == '{' || *line == '\\')
        return *line == '{' ? RBC_FILE_JSON : RBC_FILE_LP;
    if (memchr(line, ',', length) || memchr(line, ';', length) || memchr(line, '\t', length))
        return RBC_FILE_CSV;
    for (size_t i = 0; i < COUNT(words); i++) {
        size_t size = strlen(words[i].text);
        if (size < length && memcmp(line, words[i].text, size) == 0 && strchr(" \r\n", line[size]))
            return words[i].format;
    }
    return RBC_FILE_CSV;
}

rbc_status rbc_format_of_source(rbc_source *source, rbc_file_format *format, rbc_error *err)
{
    *format = rbc_format_of_name(rbc_source_name(source));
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
