#include "rbc/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void rbc_text_free(rbc_text *text)
{
    free(text->bytes);
    *text = (rbc_text){0};
}

bool rbc_text_grow(rbc_text *text, size_t more)
{
    if (text->room - text->length > more)
        return true;
    size_t room = 2 * (text->length + more) + 64;
    char *bytes = text->failed ? NULL : realloc(text->bytes, room);
    if (!bytes) {
        text->failed = true;
        return false;
    }
    text->bytes = bytes;
    text->room = room;
    return true;
}

void rbc_text_add_integer(rbc_text *text, int64_t value, int digits)
{
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    int length = 1;
    for (uint64_t power = 10; length < 19 && rest >= power; power *= 10)
        length++;
    length = length < digits ? digits : length;
    if (!rbc_text_grow(text, 20))
        return;
    if (value < 0)
        text->bytes[text->length++] = '-';
    char *first = text->bytes + text->length;
    text->length += length;
    for (char *digit = first + length; digit > first; rest /= 10)
        *--digit = (char)('0' + rest % 10);
}

void rbc_text_add_spaces(rbc_text *text, size_t count)
{
    if (!rbc_text_grow(text, count))
        return;
    memset(text->bytes + text->length, ' ', count);
    text->length += count;
}

void rbc_text_print(rbc_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !rbc_text_grow(text, length))
        return;
    va_start(arguments, format);
    text->length += vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

const char *rbc_text_string(rbc_text *text)
{
    if (text->failed || !rbc_text_grow(text, 0))
        return "";
    text->bytes[text->length] = '\0';
    return text->bytes;
}

/* The length of the UTF-8 character at `at`, or 0 if it is malformed. */
static size_t decode(const char *at, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*at;
    size_t length = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *code = length < 2 ? lead : lead & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

/* How many leading bytes need no escape in any format. Most names are all such. */
static size_t plain_length(const char *name)
{
    size_t length = 0;
    while (name[length] >= ' ' && name[length] < 0x7f && name[length] != '"' &&
           name[length] != '\\')
        length++;
    return length;
}

void rbc_text_add_json(rbc_text *text, const char *name)
{
    size_t length = plain_length(name);
    rbc_text_add(text, "\"");
    rbc_text_add_bytes(text, name, length);
    for (name += length; *name; name += length ? length : 1) {
        uint32_t code;
        length = decode(name, &code);
        if (length == 0 || is_control(code))
            rbc_text_print(text, "\\u%04x", length ? code : 0xfffd);
        else if (code == '"' || code == '\\')
            rbc_text_print(text, "\\%c", *name);
        else
            rbc_text_add_bytes(text, name, length);
    }
    rbc_text_add(text, "\"");
}

void rbc_text_add_csv(rbc_text *text, const char *name)
{
    bool formula = *name && strchr("=+-@\t\r", *name);
    size_t length = strcspn(name, "\",;\t\r\n");
    if (!formula && !name[length]) {
        rbc_text_add_bytes(text, name, length);
        return;
    }
    rbc_text_add(text, formula ? "\"'" : "\"");
    for (; *name; name++) {
        if (*name == '"')
            rbc_text_add(text, "\"");
        rbc_text_add_bytes(text, name, 1);
    }
    rbc_text_add(text, "\"");
}

void rbc_text_add_printable(rbc_text *text, const char *name)
{
    size_t length = plain_length(name);
    rbc_text_add_bytes(text, name, length);
    for (name += length; *name; name += length) {
        uint32_t code;
        length = decode(name, &code);
        if (length == 0 || is_control(code)) {
            rbc_text_print(text, "\\x%02x", (unsigned char)*name);
            length = 1;
        } else {
            rbc_text_add_bytes(text, name, length);
        }
    }
}

/* wcwidth() would depend on the locale. These ranges cover accents, East Asian text and emoji. */
static size_t columns(uint32_t code)
{
    static const uint32_t wide[][2] = {{0x1100, 0x115f},   {0x2e80, 0xa4cf},  {0xac00, 0xd7a3},
                                       {0xf900, 0xfaff},   {0xfe30, 0xfe6f},  {0xff00, 0xff60},
                                       {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};
    if (code >= 0x300 && code < 0x370)
        return 0;
    for (size_t i = 0; i < sizeof wide / sizeof *wide && code >= wide[i][0]; i++)
        if (code <= wide[i][1])
            return 2;
    return 1;
}

size_t rbc_text_width(const char *string)
{
    size_t width = 0;
    while (*string) {
        uint32_t code;
        size_t length = decode(string, &code);
        width += length ? columns(code) : 1;
        string += length ? length : 1;
    }
    return width;
}
