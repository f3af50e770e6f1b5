#include "rbc/io/source.h"

#include "rbc/base/array.h"
#include "rbc/io/bytes.h"
#include "rbc/io/xlsx/workbook.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* Room for two chunks of one-byte characters, each of which takes at most three in UTF-8. */
enum { RAW_ROOM = 2 * RBC_CHUNK, TEXT_ROOM = 3 * RAW_ROOM };

struct rbc_source {
    rbc_bytes *bytes;
    char *encoding; /* as declared, or NULL */
    bool is_twin;   /* which borrows those two, the grid and its place */
    size_t mark;    /* the length of the byte-order mark */
    rbc_read_options options;
    rbc_workbook *workbook; /* or NULL */
    rbc_sheet sheet;
    char *sheet_place;    /* FILE[SHEET] */
    const rbc_grid *grid; /* of the sheet or a frame, or NULL */

    size_t offset; /* of the next byte to fetch */
    rbc_span raw;  /* fetched and not yet decoded, in `raw_buffer` */
    bool all_fetched;
    rbc_decoder decoder;

    char *text; /* start .. end is decoded and not yet returned */
    size_t start, end, room;
    int64_t line;
    bool exhausted, after_return, in_line, is_line_open, noted_encoding, noted_fraction;
    char raw_buffer[RAW_ROOM];
};

void rbc_error_at(rbc_error *err, const char *file, int64_t line, const char *message)
{
    enum { LONGEST_PATH = 240 }; /* so that a long one leaves room for what is wrong */
    size_t length = strlen(file), cut = length > LONGEST_PATH ? length - LONGEST_PATH : 0;
    rbc_error_set(err, "%s%s:%" PRId64 ": %s", cut ? "..." : "", file + cut, line, message);
}

void rbc_source_note(const rbc_source *source, int64_t line, const char *format, ...)
{
    rbc_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    rbc_error_at(&text, rbc_source_name(source), line, text.message);
    rbc_note(&source->options.notes, "%s", text.message);
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

/* Of the next byte to decode: decoding waits until every whole line before it has been returned. */
static int64_t decoding_line(const rbc_source *source)
{
    return source->line + !source->in_line;
}

static rbc_status undecodable(const rbc_source *source, const char *problem, rbc_error *err)
{
    return rbc_source_fail(
        source, decoding_line(source), err, RBC_ERR_INPUT, "the %s text %s; %s",
        source->decoder.encoding, problem,
        source->mark > 0
            ? "the file is damaged, or has a wrong byte-order mark, which --encoding obeys"
            : "if the file has another encoding, name it with --encoding");
}

/* How much is ASCII, short of the first line that is not. */
static size_t ascii_length(rbc_span raw)
{
    enum { LINE_START = RBC_CHUNK / 2 }; /* the most held back, to leave room for what follows */
    size_t length = 0;
    for (uint64_t word; length + sizeof word <= raw.size; length += sizeof word) {
        memcpy(&word, raw.next + length, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (length < raw.size && (unsigned char)raw.next[length] < 0x80)
        length++;
    if (length == raw.size)
        return length;
    size_t least = length > LINE_START ? length - LINE_START : 0;
    while (length > least && !ends_line(raw.next[length - 1]))
        length--;
    return length;
}

/* Undeclared text is UTF-8 if its first line beyond ASCII is, and otherwise Windows-1252: see
 * "Encodings" in docs/reference/formats.md. Leaves the decoder closed if more of that line is
 * needed. */
static rbc_status choose_encoding(rbc_source *source, rbc_span scratch, rbc_error *err)
{
    rbc_span line = {source->raw.next, 0};
    while (line.size < source->raw.size && !ends_line(line.next[line.size]))
        line.size++;
    bool has_end = line.size < source->raw.size || source->all_fetched;
    /* A JSON stream may wait for its answer in mid-line, though not in mid-character. */
    bool may_stall = rbc_source_is_pipe(source) && (unsigned char)line.next[line.size - 1] < 0x80;
    if (!has_end && !may_stall && line.size < RBC_CHUNK)
        return RBC_OK;
    RBC_TRY(rbc_decoder_open(&source->decoder, "UTF-8", err));
    if (rbc_decode(&source->decoder, &line, &scratch) && (line.size == 0 || !has_end))
        return RBC_OK;
    if (!source->noted_encoding)
        rbc_source_note(source, decoding_line(source),
                        "not UTF-8, so read as Windows-1252; --encoding names another");
    source->noted_encoding = true;
    return rbc_decoder_open(&source->decoder, "Windows-1252", err);
}

/* Adds what it can of the bytes in hand to `out`. Bad bytes fail once they come first. */
static rbc_status decode(rbc_source *source, rbc_span *out, rbc_error *err)
{
    rbc_span *raw = &source->raw;
    size_t ascii = source->encoding || source->decoder.encoding ? 0 : ascii_length(*raw);
    if (ascii > 0) {
        memcpy(out->next, raw->next, ascii);
        *raw = (rbc_span){raw->next + ascii, raw->size - ascii};
        *out = (rbc_span){out->next + ascii, out->size - ascii};
        return RBC_OK;
    }
    if (!source->decoder.encoding)
        RBC_TRY(source->encoding ? rbc_decoder_open(&source->decoder, source->encoding, err)
                                 : choose_encoding(source, *out, err));
    if (!source->decoder.encoding)
        return RBC_OK;
    if (rbc_decode(&source->decoder, raw, out) || out->size < TEXT_ROOM)
        return RBC_OK;
    return undecodable(source, "has bytes that are no character", err);
}

static rbc_status fetch(rbc_source *source, rbc_error *err)
{
    rbc_span *raw = &source->raw;
    assert(raw->size + RBC_CHUNK <= RAW_ROOM);
    raw->next = memmove(source->raw_buffer, raw->next, raw->size);
    size_t size;
    rbc_status status =
        rbc_bytes_fetch(source->bytes, source->offset, raw->next + raw->size, &size, err);
    source->offset += size;
    raw->size += size;
    source->all_fetched = status == RBC_OK && size == 0;
    return status;
}

static rbc_status finish_decoding(rbc_source *source, rbc_span *out, rbc_error *err)
{
    if (source->raw.size > 0)
        return undecodable(source, "is cut short", err);
    if (source->decoder.encoding)
        rbc_decode(&source->decoder, NULL, out);
    source->exhausted = true;
    return RBC_OK;
}

/* Adds at least one byte of text, or finds the end. */
static rbc_status refill(rbc_source *source, rbc_error *err)
{
    size_t left = source->end - source->start;
    if (!rbc_reserve(source->text, source->room, left + TEXT_ROOM))
        return rbc_no_memory(err);
    if (source->start > 0)
        memmove(source->text, source->text + source->start, left);
    rbc_span out = {source->text + left, TEXT_ROOM};
    rbc_status status = RBC_OK;
    while (status == RBC_OK && !source->exhausted) {
        if (source->raw.size > 0)
            status = decode(source, &out, err);
        if (status != RBC_OK || out.size < TEXT_ROOM)
            break;
        status = source->all_fetched ? finish_decoding(source, &out, err) : fetch(source, err);
    }
    source->start = 0;
    source->end = out.next - source->text;
    return status;
}

static rbc_status identify(rbc_source *source, rbc_error *err)
{
    size_t size;
    const char *start = rbc_bytes_start(source->bytes, &size), *named = source->options.encoding;
    const char *foreign = rbc_foreign_file(start, size);
    if (foreign)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: this is %s", rbc_source_name(source), foreign);
    const char *encoding = rbc_declared_encoding(start, size, named, &source->mark);
    if (encoding && !(source->encoding = strdup(encoding)))
        return rbc_no_memory(err);
    /* A wrong name is refused even where it is not needed. */
    return named ? rbc_decoder_open(&source->decoder, named, err) : RBC_OK;
}

static rbc_status name_file(const rbc_source *source, rbc_status status, rbc_error *err)
{
    if (status != RBC_OK && err)
        rbc_error_set(err, "%s: %s", rbc_source_file(source), err->message);
    return status;
}

rbc_status rbc_source_turn_to(rbc_source *source, const char *sheet, rbc_error *err)
{
    if (!source->workbook)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: this is no workbook, so it has no sheet '%.100s'",
                        rbc_source_name(source), sheet);
    rbc_sheet *read = &source->sheet;
    rbc_grid_clear(&read->grid);
    *read = (rbc_sheet){0};
    source->grid = &read->grid;
    rbc_source_rewind(source);
    RBC_TRY(name_file(source, rbc_workbook_sheet(source->workbook, sheet, read, err), err));
    free(source->sheet_place);
    if (!(source->sheet_place = rbc_format("%s[%s]", rbc_source_file(source), read->name)))
        return rbc_no_memory(err);
    if (*read->others.message != '\0')
        rbc_note(&source->options.notes,
                 "%s: only this sheet is read; --sheet or --demand-sheet chooses %s",
                 source->sheet_place, read->others.message);
    return RBC_OK;
}

static bool is_zip_archive(const rbc_bytes *file)
{
    size_t size;
    const char *start = rbc_bytes_start(file, &size);
    return size >= RBC_SIGNATURE && memcmp(start, "PK\3\4", RBC_SIGNATURE) == 0;
}

static rbc_status open_workbook(rbc_source *source, rbc_error *err)
{
    rbc_text all = {0};
    rbc_status status = rbc_source_hold(source, err);
    for (size_t size = 1; status == RBC_OK && size > 0; all.length += size) {
        if (all.length > RBC_MAX_HELD)
            status = name_file(source, rbc_fail(err, RBC_ERR_RANGE, "it exceeds 1 GB"), err);
        else if (!rbc_text_grow(&all, RBC_CHUNK))
            status = rbc_no_memory(err);
        else
            status = rbc_bytes_fetch(source->bytes, all.length, all.bytes + all.length, &size, err);
    }
    if (status == RBC_OK)
        return name_file(source, rbc_workbook_open(&all, &source->workbook, err), err);
    rbc_text_clear(&all);
    return status;
}

static rbc_source *create(const rbc_read_options *options)
{
    rbc_source *source = calloc(1, sizeof *source);
    if (source && options)
        source->options = *options;
    return source;
}

/* `status` is that of opening the bytes. */
static rbc_status begin(rbc_source *source, rbc_status status, const char *sheet, rbc_source **out,
                        rbc_error *err)
{
    if (status == RBC_OK)
        status = is_zip_archive(source->bytes) ? open_workbook(source, err) : identify(source, err);
    if (status == RBC_OK && (sheet || source->workbook))
        status = rbc_source_turn_to(source, sheet, err);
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
    return rbc_source_open_sheet(path, (rbc_strings){0}, options, out, err);
}

rbc_status rbc_source_open_sheet(const char *path, rbc_strings sheets,
                                 const rbc_read_options *options, rbc_source **out, rbc_error *err)
{
    *out = NULL;
    rbc_source *source = create(options);
    if (!source)
        return rbc_no_memory(err);
    const rbc_frame *frame = rbc_frames_find(source->options.frames, path);
    source->grid = frame ? &frame->grid : NULL;
    rbc_status status = frame
                            ? rbc_bytes_from_memory(path, "", 0, &source->bytes, err)
                            : rbc_bytes_open(path, source->options.abandoned, &source->bytes, err);
    return begin(source, status, sheets.count > 0 ? sheets.items[0] : NULL, out, err);
}

rbc_status rbc_source_from_memory(const char *name, const void *bytes, size_t size,
                                  const rbc_read_options *options, rbc_source **out, rbc_error *err)
{
    *out = NULL;
    rbc_source *source = create(options);
    if (!source)
        return rbc_no_memory(err);
    rbc_status status = rbc_bytes_from_memory(name, bytes, size, &source->bytes, err);
    return begin(source, status, NULL, out, err);
}

rbc_status rbc_source_twin(const rbc_source *source, const rbc_read_options *options,
                           rbc_source **out, rbc_error *err)
{
    assert(!rbc_source_is_pipe(source));
    rbc_source *twin = *out = create(options);
    if (!twin)
        return rbc_no_memory(err);
    twin->is_twin = true;
    twin->bytes = source->bytes;
    twin->encoding = source->encoding;
    twin->mark = source->mark;
    twin->grid = source->grid;
    twin->sheet_place = source->sheet_place;
    twin->noted_encoding = source->noted_encoding;
    twin->noted_fraction = source->noted_fraction;
    rbc_source_rewind(twin);
    return RBC_OK;
}

void rbc_source_close(rbc_source *source)
{
    if (!source)
        return;
    rbc_decoder_close(&source->decoder);
    if (!source->is_twin) {
        rbc_bytes_close(source->bytes);
        free(source->encoding);
        free(source->sheet_place);
    }
    rbc_workbook_close(source->workbook);
    rbc_grid_clear(&source->sheet.grid);
    free(source->text);
    free(source);
}

const rbc_grid *rbc_source_grid(const rbc_source *source)
{
    return source->grid;
}

bool rbc_source_next_row(rbc_source *source)
{
    bool has_more = (size_t)source->line < source->grid->row_count;
    source->line += has_more;
    return has_more;
}

bool rbc_source_line_is_open(const rbc_source *source)
{
    return source->is_line_open;
}

void rbc_source_mute(rbc_source *source)
{
    source->options.notes.write = NULL;
}

const char *rbc_source_name(const rbc_source *source)
{
    return source->sheet_place ? source->sheet_place : rbc_source_file(source);
}

const char *rbc_source_file(const rbc_source *source)
{
    return rbc_bytes_name(source->bytes);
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
    return rbc_bytes_is_pipe(source->bytes);
}

void rbc_source_rewind(rbc_source *source)
{
    source->offset = source->mark;
    source->raw = (rbc_span){source->raw_buffer, 0};
    rbc_decoder_close(&source->decoder);
    source->start = source->end = 0;
    source->line = 0;
    source->all_fetched = source->after_return = source->in_line = false;
    source->exhausted = source->grid != NULL;
}

void rbc_source_stream(rbc_source *source)
{
    rbc_bytes_stream(source->bytes);
}

rbc_status rbc_source_hold(rbc_source *source, rbc_error *err)
{
    return rbc_bytes_hold(source->bytes, err);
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
        RBC_TRY(refill(source, err));
    }
}

void rbc_source_note_fraction(rbc_source *source, int64_t line, const char *written,
                              rbc_number value)
{
    char text[RBC_NUMBER_TEXT];
    if (!source->noted_fraction)
        rbc_source_note(source, line, "%s is read as %s, and other rounded fractions likewise",
                        written, rbc_number_format(value, text));
    source->noted_fraction = true;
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

/* Stops at a line end, a NUL or `end`. */
static inline const char *scan_line(const char *next, const char *end)
{
    for (; next < end; next++) {
        unsigned char byte = (unsigned char)*next;
        if (byte <= '\r' && (byte == '\0' || ends_line(*next)))
            break;
    }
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
    source->in_line = true;
    const char *first, *last;
    for (size_t scanned = 0;;) {
        first = source->text + source->start;
        last = scan_line(first + scanned, source->text + source->end);
        scanned = last - first;
        if (source->start + scanned < source->end || source->exhausted)
            break;
        if (scanned > RBC_MAX_LINE)
            return rbc_source_fail(source, source->line, err, RBC_ERR_RANGE,
                                   "the line is longer than 32 MB");
        RBC_TRY(refill(source, err));
    }
    source->start += last - first;
    source->is_line_open = source->start == source->end;
    if (!source->is_line_open) {
        if (*last == '\0')
            return rbc_source_fail(
                source, source->line, err, RBC_ERR_INPUT,
                "a NUL byte; the file is damaged, is not text, or needs --encoding");
        source->after_return = *last == '\r';
        source->start++;
    }
    *line = first;
    *length = last - first;
    source->in_line = false;
    return RBC_OK;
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
