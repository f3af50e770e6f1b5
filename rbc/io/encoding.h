/* Tells how a file's text is encoded, and turns it into UTF-8. */
#ifndef RBC_IO_ENCODING_H
#define RBC_IO_ENCODING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes are UTF-8 where they can be, and otherwise Windows-1252. */
typedef enum { RBC_BYTES, RBC_UTF16_LITTLE, RBC_UTF16_BIG } rbc_encoding;

enum { RBC_SIGNATURE = 4 }; /* the next two look at this many of a file's first bytes at most */

/* What the file is and what to do about it, if it is no text that we read; else NULL. */
const char *rbc_foreign_file(const char *start, size_t size);

/* `*mark` is the length of the byte order mark. */
rbc_encoding rbc_detect_encoding(const char *start, size_t size, size_t *mark);

bool rbc_is_utf8(const char *text, size_t length);

/* `out` has room for 3 * length bytes. Returns how many were written. */
size_t rbc_decode_windows_1252(const char *text, size_t length, char *out);

/* Takes input in pieces that may end anywhere. Starts as zeros but for `big_endian`. */
typedef struct {
    bool big_endian, has_byte;
    uint8_t byte;
    uint16_t high_surrogate;
} rbc_utf16_decoder;

/* `out` has room for 2 * size + 8 bytes. Returns how many were written. */
size_t rbc_decode_utf16(rbc_utf16_decoder *decoder, const char *bytes, size_t size, char *out);

#endif
