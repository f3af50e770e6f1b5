/* The library file must give back what was put in, or say why not, whatever happens to it. */
#include "cases/store/casefile.h"
#include "rbc/base/random.h"
#include "tests/support/suite.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[32], path[64], journal[80];

static void make_folder(void)
{
    snprintf(folder, sizeof folder, "/tmp/rbc-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/cases.db", folder);
    snprintf(journal, sizeof journal, "%s-journal", path);
}

static void remove_folder(void)
{
    unlink(path);
    unlink(journal);
    ck_assert_int_eq(rmdir(folder), 0);
}

static int32_t enrol(rbc_names *names, const char *name)
{
    int32_t number;
    ck_assert_int_eq(rbc_names_intern(names, name, &number, NULL), RBC_OK);
    return number;
}

/* Record `n` needs n + 0.1 cpu, and marks the blade with `mark`. */
static void add_record(rbc_casebase *base, rbc_record_kind kind, int n, int mark, double cost,
                       uint64_t edition)
{
    rbc_stored_amount quantities[] = {{enrol(&base->resources, "cpu"), n + 0.1},
                                      {enrol(&base->resources, "watts'); --"), -3}};
    rbc_record_entry marks[] = {{enrol(&base->components, "blade"), mark},
                                {enrol(&base->components, "psu"), 1}};
    rbc_record record = {rbc_casebase_key(base, quantities, 2),
                         edition,
                         2,
                         2,
                         quantities,
                         marks,
                         "ä",
                         cost,
                         .proved = false};
    ck_assert_int_eq(rbc_casebase_add(base, kind, &record, NULL), RBC_OK);
}

static rbc_casebase numbered_cases(int first, int count)
{
    rbc_casebase base = {0};
    for (int n = first; n < first + count; n++)
        add_record(&base, RBC_CASES, n, n % 3, 0, 7);
    return base;
}

static rbc_status write_cases(int first, int count, const rbc_casefile_options *options,
                              rbc_error *err)
{
    rbc_casebase base = numbered_cases(first, count);
    rbc_status status = rbc_casefile_write(path, &base, options, err);
    rbc_casebase_clear(&base);
    return status;
}

static rbc_casebase read_file(void)
{
    rbc_casebase base = {0};
    rbc_error err = {""};
    ck_assert_msg(rbc_casefile_read(path, true, &base, &err) == RBC_OK, "%s", err.message);
    return base;
}

static int64_t blade_mark(const rbc_casebase *base, const rbc_record *record)
{
    ck_assert_str_eq(base->components.names[record->marks[0].component], "blade");
    return record->marks[0].value;
}

/* Checks that the case base holds cases 0 to count - 1 as numbered_cases() makes them. */
static int count_intact_cases(const rbc_casebase *base)
{
    const rbc_record_table *cases = &base->tables[RBC_CASES];
    rbc_casebase expected = numbered_cases(0, (int)cases->count);
    for (size_t n = 0; n < cases->count; n++) {
        const rbc_record *found =
            rbc_casebase_find(base, RBC_CASES, expected.tables[RBC_CASES].records[n]->key);
        ck_assert_msg(found && found->quantities[0].amount == (double)n + 0.1 &&
                          blade_mark(base, found) == (int64_t)n % 3,
                      "case %zu is lost or changed", n);
    }
    rbc_casebase_clear(&expected);
    return (int)cases->count;
}

static int cases_in_file(void)
{
    rbc_casebase base = read_file();
    int count = count_intact_cases(&base);
    rbc_casebase_clear(&base);
    return count;
}

static void run_sql(const char *sql)
{
    sqlite3 *handle;
    ck_assert_int_eq(sqlite3_open(path, &handle), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(handle, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(handle);
}

enum { MOST_BYTES = 1 << 16 };

static size_t get_bytes(char *bytes)
{
    FILE *file = fopen(path, "rb");
    size_t size = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    ck_assert_uint_lt(size, MOST_BYTES);
    return size;
}

static void put_bytes(const char *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static void expect_refusal(const char *words)
{
    static char before[MOST_BYTES], after[MOST_BYTES];
    size_t size = get_bytes(before);
    rbc_casebase base = {0};
    rbc_error err;
    ck_assert_int_eq(rbc_casefile_read(path, true, &base, &err), RBC_ERR_INPUT);
    ck_assert_msg(strstr(err.message, path) && strstr(err.message, words), "%s", err.message);
    rbc_casebase_clear(&base);
    ck_assert_int_eq(write_cases(0, 1, NULL, &err), RBC_ERR_INPUT);
    ck_assert_uint_eq(get_bytes(after), size);
    ck_assert(memcmp(before, after, size) == 0);
}

START_TEST(writes_add_up_and_repeats_do_not)
{
    ck_assert_int_eq(write_cases(0, 30, NULL, NULL), RBC_OK);
    ck_assert_int_eq(write_cases(20, 30, NULL, NULL), RBC_OK);
    ck_assert_int_eq(cases_in_file(), 50);
    ck_assert_int_eq(write_cases(0, 5, &(rbc_casefile_options){.replace = true}, NULL), RBC_OK);
    ck_assert_int_eq(cases_in_file(), 5);
}
END_TEST

START_TEST(books_that_number_their_names_differently_match_by_name)
{
    rbc_casebase first = numbered_cases(0, 10), second = {0};
    enrol(&second.components, "fan");
    enrol(&second.components, "psu");
    enrol(&second.resources, "watts'); --");
    for (int n = 5; n < 15; n++)
        add_record(&second, RBC_CASES, n, n % 3, 0, 7);
    ck_assert_int_eq(rbc_casefile_write(path, &first, NULL, NULL), RBC_OK);
    ck_assert_int_eq(rbc_casefile_write(path, &second, NULL, NULL), RBC_OK);
    ck_assert_int_eq(cases_in_file(), 15);
    ck_assert_int_eq(rbc_casebase_absorb(&first, &second, NULL), RBC_OK);
    ck_assert_int_eq(count_intact_cases(&first), 15);
    rbc_casebase_clear(&first);
    rbc_casebase_clear(&second);
}
END_TEST

static int64_t blades_after_solving(int blades, double cost, uint64_t edition)
{
    rbc_casebase base = {0};
    add_record(&base, RBC_SOLVED, 1, blades, cost, edition);
    ck_assert_int_eq(rbc_casefile_write(path, &base, NULL, NULL), RBC_OK);
    rbc_casebase_clear(&base);
    base = read_file();
    ck_assert_uint_eq(base.tables[RBC_SOLVED].count, 1);
    int64_t stored = blade_mark(&base, base.tables[RBC_SOLVED].records[0]);
    rbc_casebase_clear(&base);
    return stored;
}

START_TEST(a_configuration_gives_way_to_a_cheaper_one_or_a_later_catalogue)
{
    ck_assert_int_eq(blades_after_solving(5, 50, 7), 5);
    ck_assert_int_eq(blades_after_solving(6, 60, 7), 5);
    ck_assert_int_eq(blades_after_solving(4, 40, 7), 4);
    ck_assert_int_eq(blades_after_solving(9, 90, 8), 9);
}
END_TEST

START_TEST(thinning_in_instalments_keeps_the_same_sample_as_thinning_once)
{
    rbc_casefile_options options = {.thin = true, .most_cases = 20, .seed = 3};
    ck_assert_int_eq(write_cases(0, 100, &options, NULL), RBC_OK);
    rbc_casebase once = read_file();
    unlink(path);
    for (int first = 0; first < 100; first += 25)
        ck_assert_int_eq(write_cases(first, 25, &options, NULL), RBC_OK);
    rbc_casebase often = read_file();
    ck_assert_uint_eq(once.tables[RBC_CASES].count, 20);
    ck_assert_uint_eq(often.tables[RBC_CASES].count, 20);
    for (int i = 0; i < 20; i++)
        ck_assert(rbc_casebase_find(&often, RBC_CASES, once.tables[RBC_CASES].records[i]->key));
    rbc_casebase_clear(&once);
    rbc_casebase_clear(&often);
}
END_TEST

START_TEST(a_blob_of_unknown_kind_survives_later_writes_and_a_merge)
{
    ck_assert_int_eq(write_cases(0, 3, NULL, NULL), RBC_OK);
    run_sql("INSERT INTO blobs (kind, version, data) VALUES ('future', 9, x'00ff01')");
    ck_assert_int_eq(write_cases(3, 3, NULL, NULL), RBC_OK);
    rbc_casebase base = read_file(), merged = {0};
    ck_assert_int_eq(rbc_casebase_absorb(&merged, &base, NULL), RBC_OK);
    unlink(path);
    ck_assert_int_eq(rbc_casefile_write(path, &merged, NULL, NULL), RBC_OK);
    rbc_casebase_clear(&base);
    base = read_file();
    const rbc_blob *blob = rbc_casebase_find_blob(&base, "future", 9, 0);
    ck_assert(blob && blob->size == 3 && memcmp(blob->data, "\0\xff\1", 3) == 0);
    rbc_casebase_clear(&base);
    rbc_casebase_clear(&merged);
}
END_TEST

static void write_blob(const char *kind, uint64_t edition)
{
    rbc_casebase base = numbered_cases(0, 1);
    ck_assert_int_eq(rbc_casebase_add_blob(&base, &(rbc_blob){kind, 1, edition, "x", 1}, NULL),
                     RBC_OK);
    ck_assert_int_eq(rbc_casefile_write(path, &base, NULL, NULL), RBC_OK);
    rbc_casebase_clear(&base);
}

START_TEST(only_the_editions_trained_last_keep_their_training)
{
    static const uint64_t editions[] = {9, 2, 7, 4, 9, 5, 1};
    for (int k = 0; k < 7; k++) {
        write_blob(RBC_TRAINING, editions[k]);
        write_blob("future", editions[k]);
    }
    rbc_casebase base = read_file();
    for (int k = 0; k < 7; k++) {
        bool is_kept = rbc_casebase_find_blob(&base, RBC_TRAINING, 1, editions[k]);
        ck_assert_int_eq(is_kept, editions[k] != 2 && editions[k] != 7);
        ck_assert(rbc_casebase_find_blob(&base, "future", 1, editions[k]));
    }
    rbc_casebase_clear(&base);
}
END_TEST

/* A write with nothing new is how a command asks, before it starts, whether it will be able to
 * save. */
START_TEST(a_read_only_place_is_refused_even_with_nothing_to_add) /* _i: file, folder, no file */
{
    enum { NOBODY = 65534 };
    if (_i < 2)
        ck_assert(write_cases(0, 3, NULL, NULL) == RBC_OK && chmod(path, _i ? 0666 : 0444) == 0);
    ck_assert_int_eq(chmod(folder, _i ? 0555 : 0777), 0);
    uid_t user = geteuid();
    bool is_bound = user != 0 || seteuid(NOBODY) == 0; /* root may write anywhere */
    rbc_error err = {""};
    rbc_status status = write_cases(0, _i < 2 ? 3 : 0, NULL, &err);
    ck_assert(seteuid(user) == 0 && chmod(folder, 0700) == 0);
    ck_assert_int_eq(status, is_bound ? RBC_ERR_IO : RBC_OK);
    ck_assert(!is_bound || strstr(err.message, "read-only"));
}
END_TEST

START_TEST(foreign_newer_and_truncated_files_are_refused_and_left_alone)
{
    static char bytes[MOST_BYTES];
    put_bytes("name,price,cpu\nblade,310,16\n", 28);
    expect_refusal("not a case library");
    unlink(path);
    run_sql("CREATE TABLE invoices (total)");
    expect_refusal("some other SQLite database");
    unlink(path);
    ck_assert_int_eq(write_cases(0, 100, NULL, NULL), RBC_OK);
    size_t size = get_bytes(bytes);
    run_sql("PRAGMA user_version = 3");
    expect_refusal("format 3");
    put_bytes(bytes, size / 2);
    expect_refusal("damaged");
    put_bytes(bytes, size);
    run_sql("UPDATE components SET name = 'blame' WHERE id = 0");
    expect_refusal("damaged");
    put_bytes(bytes, size);
    run_sql("DROP TABLE cases");
    expect_refusal("damaged");
}
END_TEST

START_TEST(a_book_about_another_catalogue_is_not_added)
{
    ck_assert_int_eq(write_cases(0, 3, NULL, NULL), RBC_OK);
    rbc_casebase diet = {0};
    enrol(&diet.components, "fries");
    enrol(&diet.resources, "kcal");
    rbc_error err;
    ck_assert_int_eq(rbc_casefile_write(path, &diet, NULL, &err), RBC_ERR_INPUT);
    ck_assert_ptr_nonnull(strstr(err.message, "another catalogue"));
    rbc_casebase_clear(&diet);
}
END_TEST

START_TEST(a_changed_byte_is_noticed_or_changes_nothing)
{
    static char bytes[MOST_BYTES];
    ck_assert_int_eq(write_cases(0, 120, NULL, NULL), RBC_OK);
    size_t size = get_bytes(bytes);
    rbc_random random = {1};
    int noticed = 0;
    for (int trial = 0; trial < 400; trial++) {
        char *byte = &bytes[rbc_random_between(&random, 0, (int64_t)size - 1)];
        char original = *byte;
        *byte = (char)(original ^ rbc_random_between(&random, 1, 255));
        put_bytes(bytes, size);
        *byte = original;
        rbc_casebase base = {0};
        if (rbc_casefile_read(path, false, &base, NULL) == RBC_OK)
            ck_assert_int_eq(count_intact_cases(&base), 120);
        else
            noticed++;
        rbc_casebase_clear(&base);
    }
    ck_assert_int_gt(noticed, 50);
}
END_TEST

/* SQLite lets a test replace its system calls. These let some writes through, and then strike. */
static int writes_left;

static ssize_t write_until_killed(int file, const void *bytes, size_t size, off_t offset)
{
    if (writes_left-- > 0)
        return pwrite(file, bytes, size, offset);
    return pwrite(file, bytes, size / 2, offset) + raise(SIGKILL);
}

static ssize_t write_until_full(int file, const void *bytes, size_t size, off_t offset)
{
    if (writes_left-- > 0)
        return pwrite(file, bytes, size, offset);
    errno = ENOSPC;
    return -1;
}

static void replace_writes(ssize_t (*replacement)(int, const void *, size_t, off_t), int allowed)
{
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "pwrite", (sqlite3_syscall_ptr)replacement);
    system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)replacement);
    writes_left = allowed;
}

static int wait_for(pid_t child)
{
    int how;
    ck_assert_int_eq(waitpid(child, &how, 0), child);
    return how;
}

static void remove_drafts(void)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "%s/.rbc-*.tmp", folder);
    glob_t drafts = {0};
    glob(pattern, 0, NULL, &drafts);
    for (size_t k = 0; k < drafts.gl_pathc; k++)
        unlink(drafts.gl_pathv[k]);
    globfree(&drafts);
}

START_TEST(a_kill_during_any_write_loses_nothing_committed) /* _i: whether the file exists */
{
    int before = _i * 100, kills = 0;
    if (before > 0)
        ck_assert_int_eq(write_cases(0, before, NULL, NULL), RBC_OK);
    for (;; kills++) {
        pid_t child = fork();
        if (child == 0) {
            replace_writes(write_until_killed, kills);
            _exit(write_cases(before, 100, NULL, NULL));
        }
        int how = wait_for(child);
        if (how == 0)
            break;
        ck_assert(WIFSIGNALED(how) && WTERMSIG(how) == SIGKILL);
        ck_assert_int_eq(cases_in_file(), before);
        if (before == 0) {
            ck_assert_int_ne(access(path, F_OK), 0);
            remove_drafts();
        }
    }
    ck_assert_int_gt(kills, 8);
    ck_assert_int_eq(cases_in_file(), before + 100);
}
END_TEST

START_TEST(the_journal_of_a_deleted_library_does_not_reach_the_next)
{
    for (int writes = 0, how = -1; how != 0; writes++) {
        ck_assert_int_eq(write_cases(0, 100, NULL, NULL), RBC_OK);
        pid_t child = fork();
        if (child == 0) {
            replace_writes(write_until_killed, writes);
            _exit(write_cases(100, 100, NULL, NULL));
        }
        how = wait_for(child);
        unlink(path);
        ck_assert_int_eq(write_cases(0, 7, NULL, NULL), RBC_OK);
        ck_assert_int_eq(cases_in_file(), 7);
    }
}
END_TEST

START_TEST(a_disk_that_fills_during_any_write_loses_nothing_committed)
{
    ck_assert_int_eq(write_cases(0, 100, NULL, NULL), RBC_OK);
    int failures = 0;
    for (;; failures++) {
        rbc_error err;
        replace_writes(write_until_full, failures);
        rbc_status status = write_cases(100, 100, NULL, &err);
        replace_writes(NULL, 0);
        if (status == RBC_OK)
            break;
        ck_assert_int_eq(status, RBC_ERR_IO);
        ck_assert_msg(strstr(err.message, "disk is full"), "%s", err.message);
        ck_assert_int_eq(cases_in_file(), 100);
    }
    ck_assert_int_gt(failures, 8);
    ck_assert_int_eq(cases_in_file(), 200);
}
END_TEST

START_TEST(writers_at_once_all_get_their_cases_in)
{
    enum { WRITERS = 3, ROUNDS = 8, BATCH = 20 };
    pid_t children[WRITERS];
    for (int writer = 0; writer < WRITERS; writer++) {
        children[writer] = fork();
        if (children[writer] != 0)
            continue;
        for (int round = 0; round < ROUNDS; round++)
            if (write_cases((round * WRITERS + writer) * BATCH, BATCH, NULL, NULL) != RBC_OK)
                _exit(1);
        _exit(0);
    }
    for (int round = 0; round < 20; round++) {
        rbc_casebase meanwhile = read_file();
        ck_assert_uint_eq(meanwhile.tables[RBC_CASES].count % BATCH, 0);
        rbc_casebase_clear(&meanwhile);
    }
    for (int writer = 0; writer < WRITERS; writer++)
        ck_assert_int_eq(wait_for(children[writer]), 0);
    ck_assert_int_eq(cases_in_file(), WRITERS * ROUNDS * BATCH);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("casefile");
    TCase *cases = tcase_create("casefile");
    tcase_add_checked_fixture(cases, make_folder, remove_folder);
    tcase_add_test(cases, writes_add_up_and_repeats_do_not);
    tcase_add_test(cases, books_that_number_their_names_differently_match_by_name);
    tcase_add_test(cases, a_configuration_gives_way_to_a_cheaper_one_or_a_later_catalogue);
    tcase_add_test(cases, thinning_in_instalments_keeps_the_same_sample_as_thinning_once);
    tcase_add_test(cases, a_blob_of_unknown_kind_survives_later_writes_and_a_merge);
    tcase_add_test(cases, only_the_editions_trained_last_keep_their_training);
    tcase_add_loop_test(cases, a_read_only_place_is_refused_even_with_nothing_to_add, 0, 3);
    tcase_add_test(cases, foreign_newer_and_truncated_files_are_refused_and_left_alone);
    tcase_add_test(cases, a_book_about_another_catalogue_is_not_added);
    tcase_add_test(cases, a_changed_byte_is_noticed_or_changes_nothing);
    tcase_add_loop_test(cases, a_kill_during_any_write_loses_nothing_committed, 0, 2);
    tcase_add_test(cases, the_journal_of_a_deleted_library_does_not_reach_the_next);
    tcase_add_test(cases, a_disk_that_fills_during_any_write_loses_nothing_committed);
    tcase_add_test(cases, writers_at_once_all_get_their_cases_in);
    suite_add_tcase(suite, cases);
    return suite;
}
