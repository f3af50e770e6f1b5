#include "rbc/io/bytes.h"

#include "rbc/base/array.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { PATIENCE_MS = 100 }; /* between two questions to `abandoned` */

typedef struct {
    z_stream stream;
    char *packed;  /* at least RBC_CHUNK long, unless there is no more to read */
    size_t offset; /* of the next packed byte to read */
    size_t unpacked;
    bool in_member; /* an archive is a series of members, each with a checksum */
} gzip_reader;

struct rbc_bytes {
    char *name;
    int descriptor; /* -1 after its end */
    off_t base;     /* where a file was positioned when we were given it; -1 for a pipe */
    bool (*abandoned)(void);
    gzip_reader *gzip; /* or NULL */
    bool is_pipe, keeps;
    bool all_held;
    char *held; /* the first bytes, or all of them */
    size_t held_size, held_room;
};

static rbc_status cannot_read(const rbc_bytes *bytes, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_IO, "%s: cannot read: %s", bytes->name, strerror(errno));
}

/* Returns false if the caller gives up first. A signal does not end the wait by itself. */
static bool wait_for_pipe(const rbc_bytes *bytes)
{
    struct pollfd pipe = {.fd = bytes->descriptor, .events = POLLIN};
    while (!bytes->abandoned || !bytes->abandoned()) {
        int ready = poll(&pipe, 1, bytes->abandoned ? PATIENCE_MS : -1);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return true;
    }
    return false;
}

static rbc_status read_descriptor(const rbc_bytes *bytes, size_t offset, char *into, size_t *size,
                                  rbc_error *err)
{
    *size = 0;
    if (bytes->descriptor < 0)
        return RBC_OK;
    if (bytes->is_pipe && !wait_for_pipe(bytes))
        return rbc_fail(err, RBC_ERR_IO, "%s: interrupted", bytes->name);
    ssize_t got = bytes->is_pipe
                      ? read(bytes->descriptor, into, RBC_CHUNK)
                      : pread(bytes->descriptor, into, RBC_CHUNK, bytes->base + (off_t)offset);
    *size = got > 0 ? (size_t)got : 0;
    return got < 0 ? cannot_read(bytes, err) : RBC_OK;
}

static rbc_status read_packed(const rbc_bytes *bytes, rbc_error *err)
{
    gzip_reader *gzip = bytes->gzip;
    size_t size;
    rbc_status status = read_descriptor(bytes, gzip->offset, gzip->packed, &size, err);
    gzip->offset += size;
    gzip->stream.next_in = (Bytef *)gzip->packed;
    gzip->stream.avail_in = (uInt)size;
    return status;
}

/* Unpacks what it can of the packed bytes in hand. */
static rbc_status inflate_some(const rbc_bytes *bytes, rbc_error *err)
{
    gzip_reader *gzip = bytes->gzip;
    z_stream *stream = &gzip->stream;
    /* Like gunzip, allow the zeros that pad an archive to a whole block. */
    for (; !gzip->in_member && stream->avail_in > 0 && *stream->next_in == 0; stream->avail_in--)
        stream->next_in++;
    if (!gzip->in_member && stream->avail_in == 0)
        return RBC_OK;
    int result = inflate(stream, Z_SYNC_FLUSH);
    gzip->in_member = result != Z_STREAM_END;
    if (result == Z_STREAM_END)
        result = inflateReset(stream);
    if (result == Z_OK || result == Z_BUF_ERROR)
        return RBC_OK;
    if (result == Z_MEM_ERROR)
        return rbc_no_memory(err);
    return rbc_fail(err, RBC_ERR_INPUT, "%s: the gzip archive is damaged: %s", bytes->name,
                    stream->msg ? stream->msg : zError(result));
}

static rbc_status read_unpacked(const rbc_bytes *bytes, char *into, size_t *size, rbc_error *err)
{
    gzip_reader *gzip = bytes->gzip;
    z_stream *stream = &gzip->stream;
    stream->next_out = (Bytef *)into;
    stream->avail_out = RBC_CHUNK;
    *size = 0;
    while (*size == 0) {
        RBC_TRY(inflate_some(bytes, err));
        *size = RBC_CHUNK - stream->avail_out;
        if (*size > 0 || stream->avail_in > 0)
            continue;
        RBC_TRY(read_packed(bytes, err));
        if (stream->avail_in == 0 && gzip->in_member)
            return rbc_fail(err, RBC_ERR_INPUT, "%s: the gzip archive is cut short", bytes->name);
        if (stream->avail_in == 0)
            return RBC_OK;
    }
    gzip->unpacked += *size;
    if (gzip->unpacked > RBC_MAX_HELD)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "%s: unpacks to more than 1 GB; unpack it first, with gunzip", bytes->name);
    return RBC_OK;
}

static rbc_status read_chunk(const rbc_bytes *bytes, size_t offset, char *into, size_t *size,
                             rbc_error *err)
{
    return bytes->gzip ? read_unpacked(bytes, into, size, err)
                       : read_descriptor(bytes, offset, into, size, err);
}

static void close_descriptor(rbc_bytes *bytes)
{
    if (bytes->descriptor >= 0)
        close(bytes->descriptor);
    bytes->descriptor = -1;
}

static rbc_status hold_more(rbc_bytes *bytes, rbc_error *err)
{
    if (bytes->held_size > RBC_MAX_HELD)
        return rbc_fail(err, RBC_ERR_RANGE, "%s: more than 1 GB in a pipe; save it as a file",
                        bytes->name);
    if (!rbc_reserve(bytes->held, bytes->held_room, bytes->held_size + RBC_CHUNK))
        return rbc_no_memory(err);
    size_t size;
    rbc_status status =
        read_chunk(bytes, bytes->held_size, bytes->held + bytes->held_size, &size, err);
    bytes->held_size += size;
    bytes->all_held = status == RBC_OK && size == 0;
    if (bytes->all_held)
        close_descriptor(bytes);
    return status;
}

static rbc_status hold_at_least(rbc_bytes *bytes, size_t size, rbc_error *err)
{
    while (!bytes->all_held && bytes->held_size < size)
        RBC_TRY(hold_more(bytes, err));
    return RBC_OK;
}

/* What is held so far becomes the first packed bytes. */
static rbc_status start_unpacking(rbc_bytes *bytes, rbc_error *err)
{
    enum { GZIP_WRAPPER = 16 }; /* added to the window bits; see inflateInit2() */
    if (bytes->held_size > RBC_MAX_HELD)
        return rbc_fail(err, RBC_ERR_RANGE, "%s: the gzip archive exceeds 1 GB", bytes->name);
    gzip_reader *gzip = bytes->gzip = calloc(1, sizeof *gzip);
    if (!gzip || inflateInit2(&gzip->stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
        return rbc_no_memory(err);
    gzip->packed = bytes->held;
    gzip->offset = bytes->held_size;
    gzip->stream.next_in = (Bytef *)gzip->packed;
    gzip->stream.avail_in = (uInt)bytes->held_size;
    bytes->held = NULL;
    bytes->held_size = bytes->held_room = 0;
    bytes->all_held = false;
    /* A file is unpacked whole, so that its checksum is right before anything is taken from it. */
    return hold_at_least(bytes, bytes->is_pipe ? RBC_SIGNATURE : SIZE_MAX, err);
}

static rbc_status read_start(rbc_bytes *bytes, rbc_error *err)
{
    RBC_TRY(hold_at_least(bytes, RBC_SIGNATURE, err));
    bool is_gzip = bytes->held_size >= 2 && memcmp(bytes->held, "\x1f\x8b", 2) == 0;
    return is_gzip ? start_unpacking(bytes, err) : RBC_OK;
}

static bool create(const char *name, rbc_bytes **out)
{
    rbc_bytes *bytes = *out = malloc(sizeof *bytes);
    if (bytes)
        *bytes = (rbc_bytes){.name = strdup(name), .descriptor = -1};
    return bytes && bytes->name;
}

rbc_status rbc_bytes_open(const char *path, bool (*abandoned)(void), rbc_bytes **out,
                          rbc_error *err)
{
    bool standard = strcmp(path, "-") == 0;
    if (!create(standard ? "<stdin>" : path, out))
        return rbc_no_memory(err);
    rbc_bytes *bytes = *out;
    bytes->abandoned = abandoned;
    bytes->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat info;
    if (bytes->descriptor < 0 || fstat(bytes->descriptor, &info) != 0)
        return cannot_read(bytes, err);
    bytes->base = S_ISREG(info.st_mode) ? lseek(bytes->descriptor, 0, SEEK_CUR) : -1;
    bytes->is_pipe = bytes->keeps = bytes->base < 0;
    return read_start(bytes, err);
}

rbc_status rbc_bytes_from_memory(const char *name, const void *data, size_t size, rbc_bytes **out,
                                 rbc_error *err)
{
    if (!create(name, out))
        return rbc_no_memory(err);
    rbc_bytes *bytes = *out;
    if (!(bytes->held = malloc(size + 1)))
        return rbc_no_memory(err);
    if (size > 0)
        memcpy(bytes->held, data, size);
    bytes->held_size = size;
    bytes->all_held = true;
    return read_start(bytes, err);
}

void rbc_bytes_close(rbc_bytes *bytes)
{
    if (!bytes)
        return;
    close_descriptor(bytes);
    if (bytes->gzip) {
        inflateEnd(&bytes->gzip->stream);
        free(bytes->gzip->packed);
    }
    free(bytes->gzip);
    free(bytes->name);
    free(bytes->held);
    free(bytes);
}

const char *rbc_bytes_name(const rbc_bytes *bytes)
{
    return bytes->name;
}

bool rbc_bytes_is_pipe(const rbc_bytes *bytes)
{
    return bytes->is_pipe;
}

const char *rbc_bytes_start(const rbc_bytes *bytes, size_t *size)
{
    *size = bytes->held_size;
    return bytes->held;
}

rbc_status rbc_bytes_fetch(rbc_bytes *bytes, size_t offset, char *into, size_t *size,
                           rbc_error *err)
{
    *size = 0;
    assert(!bytes->keeps || offset <= bytes->held_size);
    if (bytes->keeps)
        RBC_TRY(hold_at_least(bytes, offset + 1, err));
    if (offset >= bytes->held_size)
        return bytes->all_held ? RBC_OK : read_chunk(bytes, offset, into, size, err);
    size_t left = bytes->held_size - offset;
    *size = left < RBC_CHUNK ? left : RBC_CHUNK;
    memcpy(into, bytes->held + offset, *size);
    return RBC_OK;
}

void rbc_bytes_stream(rbc_bytes *bytes)
{
    if (bytes->keeps) /* threads share a file's bytes, and must not write to them */
        bytes->keeps = false;
}

rbc_status rbc_bytes_hold(rbc_bytes *bytes, rbc_error *err)
{
    if (!bytes->is_pipe)
        return RBC_OK;
    rbc_status status = hold_at_least(bytes, SIZE_MAX, err);
    bytes->is_pipe = status != RBC_OK;
    return status;
}
