#include "rbc/io/source.h"

#include "rbc/base/array.h"
#include "rbc/io/encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 14, MAX_HELD = 1 << 30, PATIENCE_MS = 100 };

/* Where the bytes come from. Twins share it. */
typedef struct {
    char *name;
    int descriptor; /* -1 once everything is in `held` */
    bool is_pipe, keeps;
    bool (*abandoned)(void);
    char *held; /* the first bytes of a pipe, or all of them */
    size_t held_size, held_room;
    off_t base; /* where a file was positioned when we were given it */
    size_t mark;
    rbc_encoding encoding;
} medium;

struct rbc_source {
    medium *medium;
    bool owns_medium;
    rbc_read_options options;
    size_t offset; /* of the next byte to fetch */
    rbc_utf16_decoder decoder;

    char *text; /* start .. end is decoded and not yet returned */
    size_t start, end, room;
    char *recoded;
    size_t recoded_room;
    int64_t line;
    bool exhausted, after_return, in_line, noted_encoding, noted_fraction;
};

void rbc_error_at(rbc_error *err, const char *file, int64_t line, const char *message)
{
    enum { LONGEST_PATH = 240 }; /* so that a long one leaves room for what is wrong */
    size_t length = strlen(file), cut = length > LONGEST_PATH ? length - LONGEST_PATH : 0;
    rbc_error_set(err, "%s%s:%" PRId64 ": %s", cut ? "..." : "", file + cut, line, message);
}

static rbc_status cannot_read(const char *name, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_IO, "%s: cannot read: %s", name, strerror(errno));
}

/* Returns false if the caller gives up first. A signal does not end the wait by itself. */
static bool wait_for_pipe(const medium *m)
{
    struct pollfd pipe = {.fd = m->descriptor, .events = POLLIN};
    while (!m->abandoned || !m->abandoned()) {
        int ready = poll(&pipe, 1, m->abandoned ? PATIENCE_MS : -1);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return true;
    }
    return false;
}

static rbc_status read_bytes(const medium *m, size_t offset, char *into, size_t *size,
                             rbc_error *err)
{
    *size = 0;
    if (m->is_pipe && !wait_for_pipe(m))
        return rbc_fail(err, RBC_ERR_IO, "%s: interrupted", m->name);
    ssize_t got = m->is_pipe ? read(m->descriptor, into, CHUNK)
                             : pread(m->descriptor, into, CHUNK, m->base + (off_t)offset);
    *size = got > 0 ? (size_t)got : 0;
    return got < 0 ? cannot_read(m->name, err) : RBC_OK;
}

static void close_descriptor(medium *m)
{
    if (m->descriptor >= 0)
        close(m->descriptor);
    m->descriptor = -1;
}

static rbc_status hold_more(medium *m, rbc_error *err)
{
    if (m->held_size > MAX_HELD)
        return rbc_fail(err, RBC_ERR_RANGE, "%s: more than 1 GB in a pipe; save it as a file",
                        m->name);
    if (!rbc_reserve(m->held, m->held_room, m->held_size + CHUNK))
        return rbc_no_memory(err);
    size_t size;
    rbc_status status = read_bytes(m, m->held_size, m->held + m->held_size, &size, err);
    m->held_size += size;
    if (status == RBC_OK && size == 0)
        close_descriptor(m);
    return status;
}

/* Up to CHUNK bytes; none at the end. */
static rbc_status fetch(medium *m, size_t offset, char *into, size_t *size, rbc_error *err)
{
    *size = 0;
    rbc_status status = RBC_OK;
    if (m->keeps && m->descriptor >= 0 && offset == m->held_size)
        status = hold_more(m, err);
    if (status == RBC_OK && offset < m->held_size) {
        *size = m->held_size - offset < CHUNK ? m->held_size - offset : CHUNK;
        memcpy(into, m->held + offset, *size);
    } else if (status == RBC_OK && m->descriptor >= 0) {
        status = read_bytes(m, offset, into, size, err);
    }
    return status;
}

static rbc_status refill(rbc_source *source, rbc_error *err)
{
    size_t left = source->end - source->start, size;
    if (!rbc_reserve(source->text, source->room, left + 2 * (size_t)CHUNK + 8))
        return rbc_no_memory(err);
    if (source->start > 0)
        memmove(source->text, source->text + source->start, left);
    source->start = 0;
    char raw[CHUNK], *tail = source->text + left;
    bool wide = source->medium->encoding != RBC_BYTES;
    rbc_status status = fetch(source->medium, source->offset, wide ? raw : tail, &size, err);
    source->offset += size;
    source->exhausted = status == RBC_OK && size == 0;
    source->end = left + (wide ? rbc_decode_utf16(&source->decoder, raw, size, tail) : size);
    if (source->exhausted && source->decoder.has_byte)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: the UTF-16 text is cut short",
                        source->medium->name);
    return status;
}

static rbc_status identify(medium *m, rbc_error *err)
{
    rbc_status status = RBC_OK;
    while (status == RBC_OK && m->descriptor >= 0 && m->held_size < RBC_SIGNATURE)
        status = hold_more(m, err);
    if (status != RBC_OK)
        return status;
    const char *foreign = rbc_foreign_file(m->held, m->held_size);
    if (foreign)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: this is %s", m->name, foreign);
    m->encoding = rbc_detect_encoding(m->held, m->held_size, &m->mark);
    return RBC_OK;
}

static rbc_source *create(const char *name, const rbc_read_options *options)
{
    rbc_source *source = calloc(1, sizeof *source);
    medium *m = calloc(1, sizeof *m);
    char *copy = strdup(name);
    if (!source || !m || !copy) {
        free(source);
        free(m);
        free(copy);
        return NULL;
    }
    *m = (medium){.name = copy, .descriptor = -1, .abandoned = options ? options->abandoned : NULL};
    *source = (rbc_source){.medium = m, .owns_medium = true};
    if (options)
        source->options = *options;
    return source;
}

static rbc_status begin(rbc_source *source, rbc_source **out, rbc_error *err)
{
    rbc_status status = identify(source->medium, err);
    if (status != RBC_OK) {
        rbc_source_close(source);
        return status;
    }
    rbc_source_rewind(source);
    *out = source;
    return RBC_OK;
}

rbc_status rbc_source_open(const char *path, const rbc_read_options *options, rbc_source **out,
                           rbc_error *err)
{
    *out = NULL;
    bool standard = strcmp(path, "-") == 0;
    rbc_source *source = create(standard ? "<stdin>" : path, options);
    if (!source)
        return rbc_no_memory(err);
    medium *m = source->medium;
    m->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat info;
    if (m->descriptor < 0 || fstat(m->descriptor, &info) != 0) {
        rbc_status status = cannot_read(m->name, err);
        rbc_source_close(source);
        return status;
    }
    m->base = S_ISREG(info.st_mode) ? lseek(m->descriptor, 0, SEEK_CUR) : -1;
    m->is_pipe = m->keeps = m->base < 0;
    return begin(source, out, err);
}

rbc_status rbc_source_from_memory(const char *name, const void *bytes, size_t size,
                                  const rbc_read_options *options, rbc_source **out, rbc_error *err)
{
    *out = NULL;
    rbc_source *source = create(name, options);
    if (!source || !(source->medium->held = malloc(size + 1))) {
        rbc_source_close(source);
        return rbc_no_memory(err);
    }
    if (size > 0)
        memcpy(source->medium->held, bytes, size);
    source->medium->held_size = size;
    return begin(source, out, err);
}

rbc_status rbc_source_twin(const rbc_source *source, const rbc_read_options *options,
                           rbc_source **out, rbc_error *err)
{
    rbc_source *twin = *out = calloc(1, sizeof *twin);
    if (!twin)
        return rbc_no_memory(err);
    twin->medium = source->medium;
    twin->noted_encoding = source->noted_encoding;
    twin->noted_fraction = source->noted_fraction;
    if (options)
        twin->options = *options;
    rbc_source_rewind(twin);
    return RBC_OK;
}

void rbc_source_close(rbc_source *source)
{
    if (!source)
        return;
    if (source->owns_medium) {
        close_descriptor(source->medium);
        free(source->medium->name);
        free(source->medium->held);
        free(source->medium);
    }
    free(source->text);
    free(source->recoded);
    free(source);
}

const char *rbc_source_name(const rbc_source *source)
{
    return source->medium->name;
}

const rbc_read_options *rbc_source_options(const rbc_source *source)
{
    return &source->options;
}

int64_t rbc_source_line_number(const rbc_source *source)
{
    return source->line;
}

bool rbc_source_is_pipe(const rbc_source *source)
{
    return source->medium->is_pipe;
}

void rbc_source_rewind(rbc_source *source)
{
    source->offset = source->medium->mark;
    source->decoder = (rbc_utf16_decoder){.big_endian = source->medium->encoding == RBC_UTF16_BIG};
    source->start = source->end = 0;
    source->line = 0;
    source->exhausted = source->after_return = source->in_line = false;
}

void rbc_source_stream(rbc_source *source)
{
    if (source->medium->keeps)
        source->medium->keeps = false;
}

rbc_status rbc_source_hold(rbc_source *source, rbc_error *err)
{
    medium *m = source->medium;
    rbc_status status = RBC_OK;
    while (status == RBC_OK && m->is_pipe && m->descriptor >= 0)
        status = hold_more(m, err);
    if (status == RBC_OK)
        m->is_pipe = false;
    return status;
}

/* Waits for a byte or the end. A carriage return ends its line at once, so that a pipe is not
 * waited on; the line feed that may follow is dropped here. */
static inline rbc_status reach_text(rbc_source *source, rbc_error *err)
{
    for (;;) {
        if (source->start < source->end && source->after_return) {
            source->start += source->text[source->start] == '\n';
            source->after_return = false;
        }
        if (source->start < source->end || source->exhausted)
            return RBC_OK;
        rbc_status status = refill(source, err);
        if (status != RBC_OK)
            return status;
    }
}

rbc_status rbc_source_recode(rbc_source *source, const char **text, size_t *length, rbc_error *err)
{
    if (rbc_is_utf8(*text, *length))
        return RBC_OK;
    if (!rbc_reserve(source->recoded, source->recoded_room, 3 * *length))
        return rbc_no_memory(err);
    *length = rbc_decode_windows_1252(*text, *length, source->recoded);
    *text = source->recoded;
    if (!source->noted_encoding)
        rbc_note(&source->options.notes, "%s:%" PRId64 ": not UTF-8, so read as Windows-1252",
                 source->medium->name, source->line);
    source->noted_encoding = true;
    return RBC_OK;
}

void rbc_source_note_fraction(rbc_source *source, int64_t line, const char *written,
                              rbc_number value)
{
    char text[RBC_NUMBER_TEXT];
    if (!source->noted_fraction)
        rbc_note(&source->options.notes,
                 "%s:%" PRId64 ": %s is read as %s, and other rounded fractions likewise",
                 source->medium->name, line, written, rbc_number_format(value, text));
    source->noted_fraction = true;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

bool rbc_source_has_plain_line(const rbc_source *source)
{
    bool has_digit = false;
    for (size_t i = source->start; i < source->end && source->text[i] != '"'; i++) {
        if (has_digit && ends_line(source->text[i]))
            return true;
        has_digit |= source->text[i] >= '0' && source->text[i] <= '9';
    }
    return false;
}

/* Stops at a line end, a NUL or `end`. `*bits` gathers the bits of the bytes that it passed. */
static inline const char *scan_line(const char *next, const char *end, unsigned *bits)
{
    unsigned seen = *bits;
    for (; next < end; next++) {
        unsigned char byte = (unsigned char)*next;
        if (byte <= '\r' && (byte == '\0' || ends_line(*next)))
            break;
        seen |= byte;
    }
    *bits = seen;
    return next;
}

rbc_status rbc_source_line(rbc_source *source, const char **line, size_t *length, rbc_error *err)
{
    *line = NULL;
    *length = 0;
    rbc_status status = reach_text(source, err);
    if (status != RBC_OK || source->start == source->end)
        return status;
    source->line++;
    unsigned bits = 0;
    const char *first, *last;
    for (size_t scanned = 0;;) {
        first = source->text + source->start;
        last = scan_line(first + scanned, source->text + source->end, &bits);
        scanned = last - first;
        if (source->start + scanned < source->end || source->exhausted)
            break;
        if (scanned > RBC_MAX_LINE)
            return rbc_fail(err, RBC_ERR_RANGE, "%s:%" PRId64 ": the line is longer than 32 MB",
                            source->medium->name, source->line);
        if ((status = refill(source, err)) != RBC_OK)
            return status;
    }
    source->start += last - first;
    if (source->start < source->end) {
        if (*last == '\0')
            return rbc_fail(err, RBC_ERR_INPUT,
                            "%s:%" PRId64 ": a NUL byte; the file is damaged, or is not text",
                            source->medium->name, source->line);
        source->after_return = *last == '\r';
        source->start++;
    }
    *line = first;
    *length = last - first;
    return bits < 0x80 ? RBC_OK : rbc_source_recode(source, line, length, err);
}

rbc_status rbc_source_piece(rbc_source *source, char stop, const char **piece, size_t *length,
                            rbc_error *err)
{
    *piece = "";
    *length = 0;
    rbc_status status = reach_text(source, err);
    if (status != RBC_OK || source->start == source->end)
        return status;
    const char *first = source->text + source->start, *last = first;
    while (last + 1 < source->text + source->end && *last != stop && !ends_line(*last))
        last++;
    source->line += !source->in_line;
    source->in_line = !ends_line(*last);
    source->after_return = *last == '\r';
    *piece = first;
    *length = last + 1 - first;
    source->start += *length;
    return RBC_OK;
}
