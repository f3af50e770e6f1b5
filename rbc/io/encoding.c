#include "rbc/io/bytes.h"

#include <errno.h>
#include <string.h>

#define SAVE_AS_CSV "in the spreadsheet program, choose File > Save As > CSV UTF-8"

const char *rbc_foreign_file(const char *start, size_t size)
{
    static const struct {
        const char *signature;
        size_t length;
        const char *advice;
    } kinds[] = {
        {"\xd0\xcf\x11\xe0", 4, "an old or encrypted Excel workbook; " SAVE_AS_CSV},
        {"<?xm", 4, "XML; if it is a workbook: " SAVE_AS_CSV},
        {"\x1f\x8b", 2, "compressed twice; unpack it with gunzip"},
        {"\xfd\x37zX", 4, "compressed; unpack it with unxz"},
        {"\x28\xb5\x2f\xfd", 4, "compressed; unpack it with unzstd"},
        {"%PDF", 4, "a PDF document, not a table"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (size >= kinds[i].length && memcmp(start, kinds[i].signature, kinds[i].length) == 0)
            return kinds[i].advice;
    return NULL;
}

const char *rbc_declared_encoding(const char *start, size_t size, const char *named, size_t *mark)
{
    static const struct {
        const char *bytes;
        size_t length;
        const char *encoding;
    } marks[] = {
        {"\xef\xbb\xbf", 3, NULL}, /* what follows is read like any undeclared text */
        {"\xff\xfe\0\0", 4, "UTF-32LE"}, {"\0\0\xfe\xff", 4, "UTF-32BE"},
        {"\xff\xfe", 2, "UTF-16LE"},     {"\xfe\xff", 2, "UTF-16BE"},
    };
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        *mark = marks[i].length;
        if (size >= *mark && memcmp(start, marks[i].bytes, *mark) == 0)
            return marks[i].encoding;
    }
    *mark = 0;
    /* No other text holds a NUL, so half of a first character serves as a mark (RFC 4627). */
    if (named || size < 2 || (start[0] == '\0') == (start[1] == '\0'))
        return named;
    return start[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
}

rbc_status rbc_decoder_open(rbc_decoder *decoder, const char *encoding, rbc_error *err)
{
    rbc_decoder_close(decoder);
    if (*encoding == '\0') /* iconv would take the host's locale */
        return rbc_fail(err, RBC_ERR_INPUT, "the name of the encoding is empty");
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter != (iconv_t)-1) { // NOLINT(performance-no-int-to-ptr): iconv's own convention
        *decoder = (rbc_decoder){encoding, converter};
        return RBC_OK;
    }
    if (errno == ENOMEM)
        return rbc_no_memory(err);
    return rbc_fail(err, RBC_ERR_INPUT, "unknown encoding '%.100s'; `iconv -l` lists the names",
                    encoding);
}

void rbc_decoder_close(rbc_decoder *decoder)
{
    if (decoder->encoding)
        iconv_close(decoder->converter);
    decoder->encoding = NULL;
}

bool rbc_decode(rbc_decoder *decoder, rbc_span *in, rbc_span *out)
{
    size_t result = iconv(decoder->converter, in ? &in->next : NULL, in ? &in->size : NULL,
                          &out->next, &out->size);
    return result != (size_t)-1 || errno != EILSEQ;
}
