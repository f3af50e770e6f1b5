#include "rbc/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void rbc_text_clear(rbc_text *text)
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

char *rbc_vformat(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *string = length < 0 ? NULL : malloc((size_t)length + 1);
    if (string)
        vsnprintf(string, (size_t)length + 1, format, again);
    va_end(again);
    return string;
}

char *rbc_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = rbc_vformat(format, arguments);
    va_end(arguments);
    return string;
}

const char *rbc_text_string(rbc_text *text)
{
    if (text->failed || !rbc_text_grow(text, 0))
        return "";
    text->bytes[text->length] = '\0';
    return text->bytes;
}

void rbc_text_add_name(rbc_text *text, rbc_escape_style style, const char *name)
{
    if (rbc_text_grow(text, RBC_ESCAPED_ROOM(strlen(name))))
        text->length += rbc_escape(style, name, text->bytes + text->length);
}
