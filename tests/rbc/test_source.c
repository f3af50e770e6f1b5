#include "rbc/io/bytes.h"
#include "tests/support/command.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define BYTES(literal) literal, sizeof(literal) - 1

enum { ROOM = 8 * RBC_CHUNK };

/* The lines, each followed by '|', and then the error if there is one. */
static const char *lines_of(const char *bytes, size_t size, const char *encoding)
{
    static char text[ROOM];
    rbc_read_options options = *listening(RBC_DECIMAL_AUTO);
    options.encoding = encoding;
    rbc_error err;
    rbc_source *source;
    rbc_status status = rbc_source_from_memory("f", bytes, size, &options, &source, &err);
    int used = 0;
    const char *line;
    size_t length;
    while (status == RBC_OK && (status = rbc_source_line(source, &line, &length, &err)) == RBC_OK &&
           line)
        used += snprintf(text + used, ROOM - used, "%.*s|", (int)length, line);
    snprintf(text + used, ROOM - used, "%s", status == RBC_OK ? "" : err.message);
    rbc_source_close(source);
    return text;
}

static const struct {
    const char *bytes;
    size_t size;
    const char *encoding, *expected, *note;
} texts[] = {
    {BYTES("a\r\nCafé\r€"), NULL, "a|Café|€|", NULL},
    {BYTES("\xef\xbb\xbfé\n"), NULL, "é|", NULL},
    {BYTES("a\r\nCaf\xe9"), NULL, "a|Café|", "f:2: not UTF-8, so read as Windows-1252; --encoding"},
    {BYTES("\x80\n"), NULL, "€|", "f:1:"},
    {BYTES("CAF\xc9\xae cr\xe8me\n"), NULL, "CAFÉ® crème|", "f:1:"}, /* starts as UTF-8 would */
    {BYTES("\xff\xfex\0\n\0\xe9\0\x3d\xd8\x00\xde"), NULL, "x|é😀|", NULL},
    {BYTES("\xfe\xff\0x\0\n\x20\xac"), NULL, "x|€|", NULL},
    {BYTES("x\0\r\0\n\0\xe9\0"), NULL, "x|é|", NULL},
    {BYTES("\0x\0\n\0\xe9"), NULL, "x|é|", NULL},
    {BYTES("\xff\xfe\0\0x\0\0\0"), NULL, "x|", NULL},
    {BYTES("\xf6\xe5\xed\xe0\n"), "cp1251", "цена|", NULL},
    {BYTES("\x95\x5c\n"), "Shift_JIS", "表|", NULL},
    {BYTES("\x1b$BI=\x1b(B\n"), "ISO-2022-JP", "表|", NULL}, /* all below 0x80 */
    {BYTES("\xe0"), "cp1255", "א|", NULL},                   /* iconv waits for an accent */
    {BYTES("é"), "latin1", "Ã©|", NULL},
    {BYTES("\xef\xbb\xbfé"), "cp1251", "é|", NULL},
    {BYTES("\xff\xfe\xe9\0"), "UTF-16", "é|", NULL},
    {BYTES("a"), "klingon", "unknown encoding 'klingon'...", NULL},
    {BYTES("a"), "", "the name of the encoding is empty", NULL},
    {BYTES("é\r\nb\r\nCaf\xe9\n"), NULL,
     "é|b|f:3: the UTF-8 text has bytes that are no character; if the file has another encoding, "
     "name it with --encoding",
     NULL},
    {BYTES("a\n\x81\n"), NULL, "a|f:2: the Windows-1252 text has bytes that...", "f:2:"},
    {BYTES("a\n\xe9\n"), "utf-8", "a|f:2: the utf-8 text has bytes that...", NULL},
    {BYTES("x\0\n\0\x3d\xd8y\0"), NULL, "x|f:2: the UTF-16LE text has bytes that...", NULL},
    {BYTES("x\0\n\0y"), NULL, "x|f:2: the UTF-16LE text is cut short...", NULL},
};

START_TEST(text_is_decoded_or_refused_at_its_line)
{
    check_case(&(reading_case){texts[_i].bytes, texts[_i].expected, texts[_i].note},
               lines_of(texts[_i].bytes, texts[_i].size, texts[_i].encoding));
}
END_TEST

START_TEST(a_character_may_lie_anywhere_in_a_chunk)
{
    static const char *const endings[] = {"€é.", "\x80\xe9.", "\xe9\x80."};
    static const char *const expected[] = {"€é.|", "€é.|", "é€.|"};
    static char bytes[ROOM];
    for (size_t chunks = 1; chunks <= 2; chunks++) {
        for (size_t at = chunks * RBC_CHUNK - 6; at <= chunks * RBC_CHUNK; at++) {
            memset(bytes, 'a', at);
            size_t size = at + snprintf(bytes + at, ROOM - at, "%s", endings[_i]);
            ck_assert_str_eq(lines_of(bytes, size, NULL) + at, expected[_i]);
        }
    }
}
END_TEST

static void start_packing(z_stream *stream, char *into, size_t room)
{
    *stream = (z_stream){.next_out = (Bytef *)into, .avail_out = (uInt)room};
    ck_assert_int_eq(deflateInit2(stream, 9, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY),
                     Z_OK);
}

static void pack_more(z_stream *stream, const char *bytes, size_t size, int flush)
{
    stream->next_in = (Bytef *)bytes;
    stream->avail_in = (uInt)size;
    ck_assert_int_ge(deflate(stream, flush), Z_OK);
}

static size_t pack(const char *bytes, size_t size, char *into)
{
    z_stream stream;
    start_packing(&stream, into, RBC_CHUNK);
    pack_more(&stream, bytes, size, Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

START_TEST(members_of_an_archive_are_joined_and_padding_is_ignored)
{
    static char packed[ROOM];
    size_t size = pack(BYTES("x\0\n"), packed);
    size += pack(BYTES(""), packed + size);
    size += pack(BYTES("\0\xe9\0"), packed + size);
    ck_assert_str_eq(lines_of(packed, size, NULL), "x|é|");
    ck_assert_str_eq(lines_of(packed, size + 512, NULL), "x|é|");
    packed[size] = packed[size + 1] = 'x';
    assert_contains(lines_of(packed, size + 2, NULL), "f: the gzip archive is damaged");
}
END_TEST

START_TEST(no_line_is_taken_from_a_damaged_archive)
{
    enum { HEADER = 10 }; /* which has no checksum */
    static char packed[ROOM];
    size_t size = pack(BYTES("name,price\nfan,9\n"), packed);
    for (size_t cut = 2; cut < size; cut++)
        ck_assert_str_eq(lines_of(packed, cut, NULL), "f: the gzip archive is cut short");
    for (size_t at = HEADER; at < size; at++) {
        packed[at] ^= 1;
        ck_assert_int_eq(strncmp(lines_of(packed, size, NULL), BYTES("f: the gzip archive is")), 0);
        packed[at] ^= 1;
    }
}
END_TEST

START_TEST(an_archive_may_not_unpack_without_end)
{
    enum { MEMBER = 1 << 22, MEMBERS = RBC_MAX_HELD / MEMBER + 1 };
    static char zeros[MEMBER], packed[MEMBERS * RBC_CHUNK];
    size_t size = pack(zeros, MEMBER, packed);
    for (size_t k = 1; k < MEMBERS; k++)
        memcpy(packed + k * size, packed, size);
    assert_contains(lines_of(packed, MEMBERS * size, NULL), "f: unpacks to more than 1 GB");
}
END_TEST

/* The test is the pipe's only writer, so a read that waits too long must fail. */
static int questions;
static bool gives_up(void)
{
    return ++questions > 100;
}

static const struct {
    const char *first, *second;
    size_t first_size, second_size;
} streams[] = {
    {"name\n", "Café\n", 5, 6},
    {"name\n", "Caf\xe9\n", 5, 5},
    {"n\0a\0m\0e\0\n\0", "C\0a\0f\0\xe9\0\n\0", 10, 10},
};

static void expect_line(rbc_source *source, const char *expected)
{
    const char *line;
    size_t length;
    rbc_error err;
    ck_assert_msg(rbc_source_line(source, &line, &length, &err) == RBC_OK, "%s", err.message);
    ck_assert_uint_eq(length, strlen(expected));
    ck_assert_mem_eq(line, expected, length);
}

static void send_bytes(int pipe_end, z_stream *packer, const char *bytes, size_t size)
{
    if (packer) {
        const char *packed = (const char *)packer->next_out;
        pack_more(packer, bytes, size, Z_SYNC_FLUSH);
        bytes = packed;
        size = (const char *)packer->next_out - packed;
    }
    ck_assert_int_eq(write(pipe_end, bytes, size), size);
}

START_TEST(a_line_of_a_pipe_is_returned_before_the_next_is_written)
{
    static char packed[RBC_CHUNK];
    z_stream stream, *packer = _i % 2 ? &stream : NULL;
    start_packing(&stream, packed, sizeof packed);
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    send_bytes(ends[1], packer, streams[_i / 2].first, streams[_i / 2].first_size);
    rbc_source *source;
    ck_assert_int_eq(
        rbc_source_open("-", &(rbc_read_options){.abandoned = gives_up}, &source, NULL), RBC_OK);
    expect_line(source, "name");
    rbc_source_rewind(source);
    rbc_source_stream(source);
    expect_line(source, "name");
    send_bytes(ends[1], packer, streams[_i / 2].second, streams[_i / 2].second_size);
    expect_line(source, "Café");
    rbc_source_close(source);
    deflateEnd(&stream);
}
END_TEST

START_TEST(gzipped_files_and_pipes_give_the_same_answers)
{
    static const char *const commands[] = {
        "rbc solve $T/c.csv.gz $T/d.csv.gz",
        "cat $T/c.csv.gz | rbc solve - $T/d.csv",
        "cat $T/d.csv.gz | rbc solve $T/c.csv -",
        "rbc convert $T/c.csv $T/d.csv --output $T/i.json && gzip $T/i.json && rbc solve "
        "$T/i.json.gz",
    };
    /* Many chunks, even when packed. */
    command_result result = run_command(
        "printf 'name,price,u\\nfan,3,2\\n' >$T/c.csv && (echo u; seq 20000) >$T/d.csv && "
        "gzip -k $T/c.csv $T/d.csv && %s --format csv | cut -d, -f1-3 | tail -n 1",
        commands[_i]);
    ck_assert_str_eq(result.err, "");
    ck_assert_str_eq(result.out, "20000,optimal,30000\n");
}
END_TEST

START_TEST(commands_take_an_encoding)
{
    static const char *const commands[] = {
        "solve c.csv d.csv $E",
        "convert c.csv d.csv --output i.json $E && rbc solve i.json",
        "library build c.csv d.csv --library l $E && rbc library export l",
        "rank predict r.csv r.csv $E",
    };
    command_result result =
        run_command("cd $T; save() { printf \"$2\" | iconv -f utf-8 -t koi8-r >$1; };"
                    "save c.csv 'name,price,ядра\\nузел,3,2\\n'; save d.csv 'ядра\\n5\\n';"
                    "save r.csv 'x,ranking\\n1,узел>сеть\\n'; E='--encoding koi8-r'; rbc %s",
                    commands[_i]);
    ck_assert_msg(result.code == 0, "%s", result.err);
    assert_contains(result.out, "узел");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("source");
    TCase *cases = tcase_create("source");
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, text_is_decoded_or_refused_at_its_line, 0, COUNT(texts));
    tcase_add_loop_test(cases, a_character_may_lie_anywhere_in_a_chunk, 0, 3);
    tcase_add_test(cases, members_of_an_archive_are_joined_and_padding_is_ignored);
    tcase_add_test(cases, no_line_is_taken_from_a_damaged_archive);
    tcase_add_test(cases, an_archive_may_not_unpack_without_end);
    tcase_add_loop_test(cases, a_line_of_a_pipe_is_returned_before_the_next_is_written, 0,
                        2 * COUNT(streams));
    tcase_add_loop_test(cases, gzipped_files_and_pipes_give_the_same_answers, 0, 4);
    tcase_add_loop_test(cases, commands_take_an_encoding, 0, 4);
    suite_add_tcase(suite, cases);
    return suite;
}
