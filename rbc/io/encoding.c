#include "rbc/io/encoding.h"

#include <string.h>
#include <utf8proc.h>

#define SAVE_AS_CSV "in the spreadsheet program, choose File > Save As > CSV UTF-8"

const char *rbc_foreign_file(const char *start, size_t size)
{
    static const struct {
        const char *signature;
        size_t length;
        const char *advice;
    } kinds[] = {
        {"PK\3\4", 4, "a workbook or zip archive; " SAVE_AS_CSV},
        {"\xd0\xcf\x11\xe0", 4, "an Excel workbook; " SAVE_AS_CSV},
        {"<?xm", 4, "XML; if it is a workbook: " SAVE_AS_CSV},
        {"\x1f\x8b", 2, "compressed; unpack it with gunzip"},
        {"\xfd\x37zX", 4, "compressed; unpack it with unxz"},
        {"\x28\xb5\x2f\xfd", 4, "compressed; unpack it with unzstd"},
        {"%PDF", 4, "a PDF document, not a table"},
        {"\xff\xfe\0\0", 4, "UTF-32; save it as UTF-8"},
        {"\0\0\xfe\xff", 4, "UTF-32; save it as UTF-8"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (size >= kinds[i].length && memcmp(start, kinds[i].signature, kinds[i].length) == 0)
            return kinds[i].advice;
    return NULL;
}

rbc_encoding rbc_detect_encoding(const char *start, size_t size, size_t *mark)
{
    *mark = size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (size < 2 || *mark > 0)
        return RBC_BYTES;
    if (memcmp(start, "\xff\xfe", 2) == 0 || memcmp(start, "\xfe\xff", 2) == 0) {
        *mark = 2;
        return start[0] == '\xff' ? RBC_UTF16_LITTLE : RBC_UTF16_BIG;
    }
    if ((start[0] == '\0') == (start[1] == '\0'))
        return RBC_BYTES;
    return start[0] == '\0' ? RBC_UTF16_BIG : RBC_UTF16_LITTLE;
}

bool rbc_is_utf8(const char *text, size_t length)
{
    const utf8proc_uint8_t *next = (const utf8proc_uint8_t *)text, *end = next + length;
    while (next < end) {
        utf8proc_int32_t code;
        utf8proc_ssize_t taken = *next < 0x80 ? 1 : utf8proc_iterate(next, end - next, &code);
        if (taken < 1)
            return false;
        next += taken;
    }
    return true;
}

static char *put_code(char *out, int32_t code)
{
    return out + utf8proc_encode_char(code, (utf8proc_uint8_t *)out);
}

size_t rbc_decode_windows_1252(const char *text, size_t length, char *out)
{
    /* 0x80 to 0x9f; every other byte is its own code point. */
    static const uint16_t upper[32] = {
        0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178};
    char *end = out;
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)text[i];
        end = put_code(end, byte >= 0x80 && byte < 0xa0 ? upper[byte - 0x80] : byte);
    }
    return end - out;
}

static char *put_unit(rbc_utf16_decoder *decoder, int32_t unit, char *out)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, KIND = 0xfc00, REPLACEMENT = 0xfffd };
    int32_t high = decoder->high_surrogate;
    decoder->high_surrogate = (unit & KIND) == HIGH ? (uint16_t)unit : 0;
    if ((unit & KIND) == LOW)
        return put_code(out, high ? 0x10000 + ((high - HIGH) << 10) + unit - LOW : REPLACEMENT);
    if (high)
        out = put_code(out, REPLACEMENT);
    return decoder->high_surrogate ? out : put_code(out, unit);
}

size_t rbc_decode_utf16(rbc_utf16_decoder *decoder, const char *bytes, size_t size, char *out)
{
    char *end = out;
    for (size_t i = 0; i < size; i++) {
        uint8_t first = decoder->byte, second = (uint8_t)bytes[i];
        if (decoder->has_byte)
            end = put_unit(decoder, decoder->big_endian ? first << 8 | second : second << 8 | first,
                           end);
        decoder->byte = second;
        decoder->has_byte = !decoder->has_byte;
    }
    return end - out;
}
