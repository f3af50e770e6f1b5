#include "rbc/base/escape.h"

#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

enum { REPLACEMENT = 0xfffd, LONGEST_ESCAPE = 8 };

static int32_t next_code(const char **text)
{
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)*text;
    utf8proc_int32_t code = *bytes;
    utf8proc_ssize_t length = code < 0x80 ? 1 : utf8proc_iterate(bytes, -1, &code);
    *text += length > 0 ? length : 1;
    return length > 0 ? code : REPLACEMENT;
}

bool rbc_is_utf8(const char *text)
{
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text;
    utf8proc_int32_t code;
    for (utf8proc_ssize_t length; *bytes; bytes += length)
        if ((length = *bytes < 0x80 ? 1 : utf8proc_iterate(bytes, -1, &code)) < 1)
            return false;
    return true;
}

static bool is_control(int32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

/* Breaks the line, or turns the rest of it around. */
static bool moves_text(int32_t code)
{
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static char *put_code(char *out, int32_t code)
{
    if (code >= 0x80)
        return out + utf8proc_encode_char(code, (utf8proc_uint8_t *)out);
    *out = (char)code;
    return out + 1;
}

static char *put_hex(char *out, const char *prefix, int32_t code, int digits)
{
    out = stpcpy(out, prefix);
    while (digits-- > 0)
        *out++ = "0123456789abcdef"[(code >> 4 * digits) & 15];
    return out;
}

static char *put_xml(char *out, int32_t code)
{
    switch (code) {
    case '&':
        return stpcpy(out, "&amp;");
    case '<':
        return stpcpy(out, "&lt;");
    case '>':
        return stpcpy(out, "&gt;");
    case '"':
        return stpcpy(out, "&quot;");
    case '\'':
        return stpcpy(out, "&#39;"); /* Graphviz does not know &apos; */
    case '\t':
    case '\n':
    case '\r':
        return put_code(out, ' ');
    default: /* XML has no way to write these */
        return put_code(out, is_control(code) || (code | 1) == 0xffff ? REPLACEMENT : code);
    }
}

static inline char *put_escaped(char *out, rbc_escape_style style, int32_t code)
{
    if (style == RBC_ESCAPE_DOT && code == '\\')
        return stpcpy(out, "\\\\");
    if (style == RBC_ESCAPE_XML || style == RBC_ESCAPE_DOT)
        return put_xml(out, code);
    if (style == RBC_ESCAPE_CSV)
        return code == '"' ? stpcpy(out, "\"\"") : put_code(out, code);
    if (code == '\n' || code == '\t')
        return stpcpy(out, code == '\n' ? "\\n" : "\\t");
    if (style == RBC_ESCAPE_TERMINAL && is_control(code))
        return put_hex(out, "\\x", code, 2);
    if (is_control(code) || moves_text(code))
        return put_hex(out, "\\u", code, 4);
    if (style == RBC_ESCAPE_JSON && (code == '"' || code == '\\'))
        *out++ = '\\';
    return put_code(out, code);
}

bool rbc_is_lone_dash(const char *text)
{
    return strcmp(text, "-") == 0 || strcmp(text, "–") == 0 || strcmp(text, "—") == 0 ||
           strcmp(text, "−") == 0;
}

bool rbc_needs_apostrophe(const char *text)
{
    while (*text == '\'')
        text++;
    char first = *text;
    return first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' ||
           first == '\r' || (first & 0x80 && rbc_is_lone_dash(text));
}

static bool needs_quotes(rbc_escape_style style, const char *text)
{
    if (style == RBC_ESCAPE_CSV) /* a line that starts with # may be a comment */
        return *text == '#' || strpbrk(text, ",;\t\"\r\n");
    return style == RBC_ESCAPE_JSON;
}

/* Most of any name, and the same in every style. */
static bool is_alphanumeric(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z');
}

size_t rbc_escape(rbc_escape_style style, const char *text, char *out)
{
    char *end = out;
    bool quoted = needs_quotes(style, text);
    if (quoted)
        *end++ = '"';
    if (style == RBC_ESCAPE_CSV && rbc_needs_apostrophe(text))
        *end++ = '\'';
    while (*text) {
        if (is_alphanumeric(*text))
            *end++ = *text++;
        else
            end = put_escaped(end, style, next_code(&text));
    }
    if (quoted)
        *end++ = '"';
    *end = '\0';
    return end - out;
}

void rbc_write_escaped(FILE *stream, rbc_escape_style style, const char *text)
{
    bool quoted = needs_quotes(style, text);
    if (quoted)
        fputc('"', stream);
    if (style == RBC_ESCAPE_CSV && rbc_needs_apostrophe(text))
        fputc('\'', stream);
    for (char escaped[LONGEST_ESCAPE]; *text;)
        fwrite(escaped, 1, put_escaped(escaped, style, next_code(&text)) - escaped, stream);
    if (quoted)
        fputc('"', stream);
}

int rbc_terminal_width(const char *text)
{
    int width = 0;
    for (char escaped[LONGEST_ESCAPE]; *text;) {
        int32_t code = next_code(&text);
        if (is_control(code) || moves_text(code))
            width += (int)(put_escaped(escaped, RBC_ESCAPE_TERMINAL, code) - escaped);
        else
            width += utf8proc_charwidth(code);
    }
    return width;
}
