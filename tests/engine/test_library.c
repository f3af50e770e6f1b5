/* Case libraries as a user meets them: built, used, edited, damaged and shared. */
#include "cases/store/casefile.h"
#include "engine/experiments/generator.h"
#include "engine/library/library.h"
#include "engine/library/library_build.h"
#include "engine/library/sampler.h"
#include "rbc/base/array.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUILD "rbc library build rack.csv demands.csv --library rack.library "
#define SOLVE "rbc solve rack.csv demands.csv "

/* Runs a line in the test's folder, and expects that exit code. */
static command_result run(int code, const char *line)
{
    command_result result = run_command("cd \"$T\" && %s", line);
    ck_assert_msg(result.code == code, "%s\nexit code %d:\n%.1000s%.1000s", line, result.code,
                  result.out, result.err);
    return result;
}

/* rack.csv and its five demands, and `many COUNT FIRST`, which prints distinct ones. */
static void copy_inputs(void)
{
    ck_assert_int_eq(
        run_command("cp tests/data/format-1/* examples/office/catalog.csv \"$T\"").code, 0);
    run(0, "mv catalog.csv office.csv && cat >many <<'END' && chmod +x many\n"
           "#!/bin/sh\n"
           "seq \"$2\" $(($2 + $1 - 1)) | awk 'BEGIN { print \"cores,ram_gb,disk_tb\" }\n"
           "    { print 20 + $1 * 37 % 700 \",\" 100 + $1 \",\" $1 * 13 % 300 }'\n"
           "END");
}

static long info(const char *file, const char *key)
{
    char line[128], quoted[32];
    snprintf(line, sizeof line, "rbc library info %s --format json", file);
    int length = snprintf(quoted, sizeof quoted, "\"%s\":", key);
    const char *out = run(0, line).out;
    assert_contains(out, quoted);
    return strtol(strstr(out, quoted) + length, NULL, 10);
}

/* Returns the first number that the statement gives, or 0. */
static int64_t execute_sql(const char *file, const char *sql)
{
    char path[512];
    sqlite3 *database;
    sqlite3_stmt *statement;
    snprintf(path, sizeof path, "%s/%s", scratch_folder(), file);
    ck_assert_int_eq(sqlite3_open(path, &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_prepare_v2(database, sql, -1, &statement, NULL), SQLITE_OK);
    int64_t number = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    ck_assert_int_eq(sqlite3_finalize(statement), SQLITE_OK);
    sqlite3_close(database);
    return number;
}

/* The checksum of the latest one, or 0. */
static int64_t training_of(const char *file)
{
    return execute_sql(file, "SELECT checksum FROM blobs ORDER BY rowid DESC");
}

/* One step is too few to find these optima, so they must come from the library. */
static void expect_stored_optima(const char *library)
{
    char line[256];
    run(0, SOLVE "--format csv | cut -d, -f1,3 | uniq >optima");
    run(1, SOLVE "--method guided --steps 1 --format csv | cut -d, -f1,3 | uniq | cmp - optima");
    for (int cblr = 0; cblr < 2; cblr++) {
        snprintf(line, sizeof line,
                 SOLVE "--method %s --steps 1 --library %s --format csv | cut -d, -f1,3 | uniq | "
                       "diff - optima",
                 cblr ? "cblr" : "guided", library);
        ck_assert_str_eq(run(0, line).err, "");
    }
}

START_TEST(a_demand_that_was_studied_starts_from_its_configuration)
{
    run(0, BUILD);
    ck_assert_int_eq(info("rack.library", "proved"), 5);
    expect_stored_optima("rack.library");
    long cases = info("rack.library", "cases");
    ck_assert_int_gt(cases, 10);
    run(0, BUILD "--size 10");
    ck_assert_int_eq(info("rack.library", "cases"), 10);
    expect_stored_optima("rack.library");
}
END_TEST

START_TEST(solving_adds_to_a_library_only_with_learn)
{
    assert_contains(run(3, SOLVE "--library rack.library").err, "rack.library");
    assert_contains(run(3, SOLVE "--learn").err, "--library");
    run(0, SOLVE "--library rack.library --learn");
    ck_assert_int_gt(info("rack.library", "cases"), 0);
    expect_stored_optima("rack.library");
    run(0, "cp rack.library before && rbc solve rack.csv --need cores=77 --library rack.library");
    run(0, "cmp before rack.library");
    run(0, "rbc solve rack.csv --need cores=77 --library rack.library --learn");
    ck_assert_int_eq(info("rack.library", "proved"), 6);
    /* The optimum of a what-if is no optimum of the catalogue. */
    run(0,
        "rbc solve rack.csv --need cores=78 --exclude 'compute*' --library rack.library --learn");
    ck_assert_int_eq(info("rack.library", "demands"), 7);
    ck_assert_int_eq(info("rack.library", "proved"), 6);
}
END_TEST

/* Never write tests/data/format-1/first.library anew: it stands for the files that users have. */
START_TEST(a_library_of_format_1_still_opens)
{
    ck_assert_int_eq(info("first.library", "demands"), 5);
    run(0, "rbc library export first.library | diff - export.csv");
    expect_stored_optima("first.library");
    run(0, "rbc solve rack.csv --need cores=77 --library first.library --learn");
    ck_assert_int_eq(info("first.library", "demands"), 6);
}
END_TEST

START_TEST(writing_to_format_1_brings_it_up_to_date_and_loses_nothing)
{
    ck_assert_int_eq(info("first.library", "format"), 1);
    run(0, "cp first.library old && ./many 3 1 >more.csv");
    run(0, "rbc library build rack.csv more.csv --library first.library");
    ck_assert_int_eq(info("first.library", "format"), 2);
    run(0, "rbc library build rack.csv more.csv --library new && "
           "rbc library merge old new --output merged");
    run(0, "rbc library export new >new.csv && grep -q '^case,,,[0-9][0-9]*,.*=' new.csv");
    run(0, "sort -u export.csv new.csv >both && rbc library export merged | sort | diff - both");
    ck_assert_str_eq(run(1, "rbc library export first.library | grep -vxFf - export.csv").out, "");
    const char *prices = "SELECT sum(length(prices)) FROM cases";
    ck_assert_int_gt(execute_sql("new", prices), 0);
    ck_assert_int_eq(execute_sql("merged", prices), execute_sql("new", prices));
}
END_TEST

START_TEST(the_same_seed_builds_the_same_bytes_on_any_number_of_threads) /* _i: actively */
{
    char line[256];
    run(0, "./many 80 1 >pool.csv");
    snprintf(line, sizeof line,
             "for threads in 1 3; do rbc library build rack.csv pool.csv --library $threads "
             "--threads $threads %s || exit; done; cmp 1 3",
             _i ? "--sample 12 --select active" : "");
    run(0, line);
    run(0, "./many 3 1 >few.csv && for seed in 1 2; do "
           "rbc library build rack.csv few.csv --library seed$seed --seed $seed; done");
    run(1, "cmp seed1 seed2");
}
END_TEST

static double total_cost(const char *options)
{
    char line[256];
    snprintf(line, sizeof line,
             "rbc solve wide.csv test.csv %s --format csv | cut -d, -f1,3 | uniq | "
             "awk -F, 'NR > 1 { sum += $2 ? $2 : 1e9 } END { print sum }'",
             options);
    return strtod(run(0, line).out, NULL);
}

/* 300 components that provide six resources in all proportions. The library is learnt in parts too
 * small to train on, since cblr needs only the cases. */
START_TEST(a_library_nearly_halves_the_excess_cost_of_cblr)
{
    run(0, "rows() { awk -v n=$1 -v most=$2 -v x=$3 -v priced=$4 'BEGIN {\n"
           "    print \"name,a,b,c,d,e,f\" (priced ? \",price\" : \"\")\n"
           "    for (k = 0; k < n; k++) { row = \"r\" k; sum = 0\n"
           "        for (i = 0; i < 7; i++) { x = x * 16807 % 2147483647; v = x % most\n"
           "            if (i < 6) { row = row \",\" v; sum += v } }\n"
           "        print row (priced ? \",\" sum + v : \"\") } }'; }\n"
           "rows 300 40 1 1 >wide.csv; rows 30 300 3 0 >test.csv\n"
           "rows 200 300 2 0 | tail -n +2 | split -l 19 - part-\n"
           "for part in part-*; do head -n 1 test.csv | cat - $part | rbc solve wide.csv - "
           "--library $part.library --learn --method guided --threads 1 || exit; done\n"
           "rbc library merge part-*.library --output wide");
    double optimum = total_cost("--method exact");
    double excess = total_cost("--method cblr --library wide") - optimum;
    ck_assert_double_ge(excess, 0);
    ck_assert_double_lt(excess, (total_cost("--method cblr") - optimum) * 0.6);
}
END_TEST

#define QUERY "rbc library query rack.csv --library rack.library "

START_TEST(a_studied_demand_is_its_own_nearest_case)
{
    run(0, "./many 8 1 >train.csv && rbc library build rack.csv train.csv --library rack.library");
    const char *out = run(0, "./many 1 3 | " QUERY "- --neighbours 1 --format json").out;
    assert_contains(out, "\"neighbours\":[{\"distance\":0,\"weight\":1,\"remaining\":{\"cores\":");
    run(0, "./many 1 3 | " QUERY
           "- --neighbours 1 --format csv | cut -d, -f3,4 | tail -n +2 | sort >ranked");
    run(0, "rbc library export rack.library | grep '^demand,3,' | cut -d, -f5 | "
           "tr '|=' '\\n,' | sed 's/$/.0/' | sort | diff - ranked");
}
END_TEST

START_TEST(a_query_shows_a_tie_and_has_one_heading)
{
    run(0, "printf 'name,price,u,v\\na,2,1,\\nb,2,,1\\n' >two.csv && printf 'u,v\\n2,2\\n2,2\\n' "
           ">d.csv && "
           "rbc solve two.csv d.csv --library two.library --learn");
#define TWO "rbc library query two.csv d.csv --library two.library --neighbours 1 "
    assert_contains(run(0, TWO).out, "ranking:   a~b\n");
    assert_contains(run(0, TWO "--format json").out, "\"positions\":{\"a\":1,\"b\":1}");
    ck_assert_str_eq(run(0, TWO "--format csv | grep -c rank").out, "1\n");
}
END_TEST

START_TEST(each_retrieval_setting_changes_what_is_retrieved)
{
    run(0, "./many 8 1 >train.csv && rbc library build rack.csv train.csv --library rack.library");
    run(0, "for setting in '' '--neighbours 2' '--distance euclidean' '--aggregate vote'; do\n"
           "    " QUERY "demands.csv --format json $setting | cksum >>queries\n"
           "    rbc solve rack.csv --need cores=900 --need disk_tb=700 --method cblr $setting "
           "--library rack.library --trace t.jsonl >/dev/null && cksum <t.jsonl >>traces\n"
           "done");
    ck_assert_str_eq(run(0, "sort -u queries | wc -l; sort -u traces | wc -l").out, "4\n4\n");
}
END_TEST

START_TEST(an_edited_catalogue_gets_one_note_and_its_own_optima)
{
    run(0, BUILD);
    run(0, "(head -n 1 rack.csv; echo bargain,900,32,64,1,,-1,-250,-2,; "
           "tail -n +2 rack.csv | grep -v switch-24 | sed s/7300/2100/ | sort) >edited.csv");
    run(0, "rbc solve edited.csv demands.csv --format csv | cut -d, -f1-3 | uniq >optima");
    const char *note = run(0, "for method in exact guided; do rbc solve edited.csv demands.csv "
                              "--library rack.library --method $method --steps 100000 --format csv "
                              "2>notes | cut -d, -f1-3 | uniq | diff - optima || exit; done; "
                              "cat notes")
                           .out;
    assert_contains(note, "matched by name and kept as advice");
    ck_assert_str_eq(strchr(note, '\n'), "\n");
}
END_TEST

START_TEST(reordered_rows_lose_no_stored_configuration)
{
    run(0, BUILD "&& " SOLVE "--format csv | cut -d, -f1,3 | uniq >optima");
    run(0, "(head -n 1 rack.csv; tail -n +2 rack.csv | sort) >sorted.csv");
    run(0, "rbc solve sorted.csv demands.csv --library rack.library --method guided --steps 1 "
           "--format csv | cut -d, -f1,3 | uniq | diff - optima");
}
END_TEST

static const struct {
    const char *shell, *sql, *message;
} spoilers[] = {
    {"rm rack.library && rbc library build office.csv --sample 2 --library rack.library", NULL,
     "another catalogue"},
    {"cp rack.csv rack.library", NULL, "not a case library"},
    {"truncate -s 6000 rack.library", NULL, "damaged"},
    {NULL, "UPDATE solved SET cost = cost - 1", "damaged"},
    {"rm rack.library && " BUILD, "UPDATE cases SET prices = x''", "damaged"},
    {"rm rack.library && " BUILD, "UPDATE cases SET rest = x''", "damaged"},
    {NULL, "PRAGMA user_version = 1000", "newer"},
};

START_TEST(an_unusable_file_is_refused_and_left_as_it_was)
{
    static const char *const commands[] = {
        BUILD,
        SOLVE "--library rack.library --method cblr",
        SOLVE "--library rack.library --learn",
        "rbc library refresh rack.csv --library rack.library",
        "rbc library prune rack.csv --library rack.library --size 1",
        "rbc library info rack.library rack.csv",
        "rbc curve rack.csv demands.csv --library rack.library",
        "rbc library merge first.library rack.library --output merged",
    };
    run(0, "cp first.library rack.library");
    if (spoilers[_i].shell)
        run(0, spoilers[_i].shell);
    if (spoilers[_i].sql)
        execute_sql("rack.library", spoilers[_i].sql);
    run(0, "cp rack.library before");
    for (int k = 0; k < RBC_COUNT(commands); k++) {
        command_result refusal = run(3, commands[k]);
        assert_contains(refusal.err, "rbc: rack.library: ");
        assert_contains(refusal.err, spoilers[_i].message);
        ck_assert_str_eq(refusal.out, "");
        run(0, "cmp before rack.library && test ! -e merged");
    }
    bool spoils_only_cases = spoilers[_i].sql && strstr(spoilers[_i].sql, "UPDATE cases");
    run(spoils_only_cases ? 0 : 3, SOLVE "--library rack.library");
}
END_TEST

/* test_casefile.c kills a writer at every one of its writes. This kills the command itself. */
START_TEST(a_killed_learner_keeps_what_it_had_saved)
{
    run(0, BUILD "&& cp rack.library before");
    run(137, "./many 100000000 1 | rbc solve rack.csv - --library rack.library --learn >/dev/null &"
             "until rbc library info \"$T/rack.library\" --format json | grep -qv '\"demands\":5,';"
             "do sleep 0.05; done; kill -KILL $!; wait $!");
    ck_assert_int_gt(info("rack.library", "demands"), 5);
    expect_stored_optima("rack.library");
}
END_TEST

/* A limit on the size of files stands in for the disk. */
START_TEST(a_full_disk_is_reported_and_loses_nothing) /* _i: while solving */
{
    run(0, BUILD "&& rbc library export rack.library >before && ./many 25 1 >more.csv");
    char line[256];
    snprintf(line, sizeof line,
             "trap '' XFSZ && ulimit -f $(($(wc -c <rack.library) / 512)) && "
             "rbc %s rack.csv more.csv --library rack.library %s >/dev/null",
             _i ? "solve" : "library build", _i ? "--learn" : "");
    assert_contains(run(3, line).err, "rbc: rack.library: ");
    run(0, "rbc library export rack.library | cmp - before");
}
END_TEST

START_TEST(two_writers_at_once_give_what_a_merge_gives)
{
    run(0, "./many 10 1 >a.csv && ./many 10 11 >b.csv");
    run(0, "a() { rbc library build rack.csv a.csv --library $1; }; cd \"$T\"\n"
           "b() { rbc solve rack.csv b.csv --library $1 --learn; }\n"
           "a shared & b shared && wait $! && a a.library && b b.library");
    run(0, "rbc library merge a.library b.library --output merged");
    ck_assert_int_eq(info("shared", "proved"), 20);
    run(0, "list() { rbc library export $1 | grep ^demand | cut -d, -f3,4,8- | sort; }\n"
           "list shared >first && list merged | diff - first");
}
END_TEST

START_TEST(a_sample_takes_only_demands_that_are_new) /* _i: actively */
{
    char line[128];
    snprintf(line, sizeof line,
             "rbc library build rack.csv pool.csv --library rack.library --sample 5 --select %s",
             _i ? "active" : "random");
    run(0, "./many 10 1 >pool.csv");
    for (long demands = 5; demands <= 10; demands += 5) {
        run(0, line);
        ck_assert_int_eq(info("rack.library", "demands"), demands);
    }
}
END_TEST

START_TEST(small_builds_train_on_earlier_demands_but_only_once_an_edition)
{
    run(0, "./many 16 1 | rbc solve rack.csv - --library rack.library --learn");
    run(0, "./many 4 1 | rbc library build rack.csv - --library rack.library");
    ck_assert_int_eq(training_of("rack.library"), 0); /* those four were not new */
    run(0, BUILD);
    int64_t first = training_of("rack.library");
    ck_assert_int_ne(first, 0);
    run(0, "./many 1 50 | rbc library build rack.csv - --library rack.library");
    ck_assert_int_eq(training_of("rack.library"), first);
    run(0, "sed s/7300/2100/ rack.csv >edited.csv && "
           "./many 1 51 | rbc library build edited.csv - --library rack.library");
    ck_assert_int_ne(training_of("rack.library"), first);
}
END_TEST

START_TEST(a_merge_keeps_the_training_of_the_largest_library)
{
    run(0, "./many 20 1 | rbc solve rack.csv - --library small --learn && "
           "./many 30 31 | rbc solve rack.csv - --library large --learn");
    run(0, "for file in small large; do ./many 1 1 | rbc library build rack.csv - --library $file; "
           "done");
    run(0, "rbc library merge small large --output a && rbc library merge large small --output b");
    ck_assert_int_ne(training_of("small"), training_of("large"));
    ck_assert_int_eq(training_of("a"), training_of("large"));
    ck_assert_int_eq(training_of("b"), training_of("large"));
}
END_TEST

static int training_reports;

static void count_training_report(void *context, double seconds)
{
    (void)context;
    training_reports += seconds >= 0;
}

static bool has_seen_training(void *context)
{
    (void)context;
    return training_reports > 10;
}

START_TEST(training_shows_progress_and_a_cancelled_one_loses_no_demand)
{
    char path[512];
    snprintf(path, sizeof path, "%s/rack.library", scratch_folder());
    rbc_generator *generator;
    ck_assert_int_eq(rbc_generator_create(8, 30, 1, &generator, NULL), RBC_OK);
    const rbc_catalog *catalog = rbc_generator_catalog(generator);
    rbc_demand_list pool = {0};
    ck_assert_int_eq(rbc_sample_demands(catalog, 22, 1, &pool, NULL), RBC_OK);
    rbc_build_options options = {.path = path,
                                 .wanted = pool.count,
                                 .threads = 1,
                                 .study = {.seconds = 0.02, .cancelled = has_seen_training},
                                 .training_progress = count_training_report};
    rbc_build_report report;
    ck_assert_int_eq(rbc_library_build(catalog, &pool, &options, &report, NULL), RBC_OK);
    ck_assert(has_seen_training(NULL));
    ck_assert_int_eq(report.explored + report.surveyed + report.unmet, 22);
    ck_assert_int_eq(info("rack.library", "demands"), report.explored + report.surveyed);
    ck_assert_int_eq(training_of("rack.library"), 0);
    rbc_demand_list_clear(&pool);
    rbc_generator_destroy(generator);
}
END_TEST

#define SHORT_GUIDED "rbc solve wide.csv test.csv --method guided --steps 10 --format csv "

/* The cases rank only the 200 components that cost three times as much as the others. */
START_TEST(advice_that_does_harm_is_switched_off)
{
    run(0, "rows() { awk -v n=$1 -v most=$2 -v x=$3 -v priced=$4 'BEGIN {\n"
           "    print \"name,a,b,c,d,e,f\" (priced ? \",price\" : \"\")\n"
           "    for (k = 0; k < n; k++) { row = \"r\" k; sum = 0\n"
           "        for (i = 0; i < 6; i++) { x = x * 16807 % 2147483647\n"
           "            row = row \",\" x % most; sum += x % most }\n"
           "        print row (priced ? \",\" sum * (k < 200 ? 30 : 10) + x % 97 : \"\") } }'; }\n"
           "rows 400 40 1 1 >wide.csv; rows 30 90 3 0 >test.csv\n"
           "sed \"1s/^/kind,ranking,/; 2,\\$s/^/case,$(seq -s '>' -f r%g 0 199),/\" test.csv |\n"
           "rbc library import wide.csv - --library poor");
    const char *costs = "| cut -d, -f1,3 | uniq";
    char misled[256], alone[256], path[512];
    snprintf(misled, sizeof misled, SHORT_GUIDED "--library poor %s", costs);
    snprintf(alone, sizeof alone, SHORT_GUIDED "%s", costs);
    char *expected = strdup(run(0, alone).out);
    ck_assert_str_ne(run(0, misled).out, expected);

    rbc_catalog *catalog;
    snprintf(path, sizeof path, "%s/wide.csv", scratch_folder());
    ck_assert_int_eq(rbc_catalog_read(path, NULL, 0, NULL, &catalog, NULL), RBC_OK);
    enum { HELD_OUT = 20 };
    rbc_demand *demands[HELD_OUT];
    for (int d = 0; d < HELD_OUT; d++) {
        ck_assert_int_eq(rbc_demand_new(catalog, &demands[d], NULL), RBC_OK);
        for (int i = 0; i < 6; i++) {
            char amount[16];
            snprintf(amount, sizeof amount, "%d", 10 + (d + 3) * (i + 7) * 31 % 79);
            rbc_demand_set(demands[d], (char[]){(char)('a' + i), 0}, amount, NULL);
        }
    }
    rbc_recorder recorder;
    rbc_casebase known = {0};
    snprintf(path, sizeof path, "%s/poor", scratch_folder());
    ck_assert_int_eq(rbc_recorder_open(&recorder, catalog, NULL), RBC_OK);
    ck_assert_int_eq(rbc_library_read(path, false, &recorder, NULL, &known, NULL), RBC_OK);
    rbc_trial trial = {&known, NULL, demands, HELD_OUT, {.deadline = RBC_NEVER}};
    ck_assert_int_eq(rbc_trial_record(&recorder, &trial, NULL), RBC_OK);
    ck_assert_int_eq(rbc_casefile_write(path, &recorder.base, NULL, NULL), RBC_OK);
    ck_assert_str_eq(run(0, misled).out, expected);

    free(expected);
    rbc_casebase_clear(&known);
    rbc_recorder_close(&recorder);
    for (int d = 0; d < HELD_OUT; d++)
        rbc_demand_free(demands[d]);
    rbc_catalog_free(catalog);
}
END_TEST

#define CURVE "rbc curve rack.csv demands.csv --library first.library --steps 5 "

static const struct {
    int code;
    const char *line, *message;
} remarks[] = {
    {3, "rbc library build rack.csv demands.csv --library -", "must be a regular file"},
    {3, "rbc library merge first.library --output -", "must be a regular file"},
    {0, CURVE "--order random", "flatters"},
    {3, CURVE "--order cases,published", "--order published needs --method cblr"},
    {3, SOLVE "--order greedy", "--order greedy needs --method guided or cblr"},
    {3, SOLVE "--method cblr --order published", "needs --library"},
    {3, CURVE "--plot new --output ./new", "name the same file"},
    {3, "touch a.txt && ln -s a.txt b.svg && " CURVE "--plot b.svg --output a.txt",
     "name the same file"},
    {0, "mkdir plots && " CURVE "--plot plots/curve --output curve", "flatters"},
    {3, "printf 'cores\\n1e12\\n' | rbc curve rack.csv - --library first.library",
     "nothing to measure"},
    {0, BUILD "--size 0 && rbc curve rack.csv demands.csv --library rack.library", "has no cases"},
    {0,
     "printf 'Maximize\\n x\\nSubject To\\n 2 x <= 7\\nBounds\\n x <= 9\\nGeneral\\n x\\nEnd\\n' "
     ">m.lp && "
     "rbc library build m.lp --library m && rbc curve m.lp --library m",
     "not of this model's objective"},
};

START_TEST(what_would_mislead_is_refused_or_noted)
{
    assert_contains(run(remarks[_i].code, remarks[_i].line).err, remarks[_i].message);
}
END_TEST

/* The witness for each ratio is `rbc solve`, and awk's arithmetic. */
START_TEST(a_curve_reports_what_solve_finds)
{
    run(0, "./many 20 1 >train.csv && rbc library build rack.csv train.csv --library rack.library");
    command_result curve = run(0, "rbc curve rack.csv demands.csv --library rack.library --steps 5 "
                                  "--sizes 99999 --format csv --plot curve.svg >curve.csv");
    assert_contains(curve.err, "larger sizes are cut");
    ck_assert(!strstr(curve.err, "warning"));
    run(0, "costs() { " SOLVE "--format csv \"$@\" | tail -n +2 | cut -d, -f1,3 | uniq; }\n"
           "costs >optima; for library in '' '--library rack.library'; do\n"
           "    costs --method guided --steps 5 $library | paste -d, - optima |\n"
           "    awk -F, '$2 { sum += $2 / $4; n++ } END { printf \"%.3f\\n\", sum / n }'\n"
           "done >ratios\n"
           "awk -F, '/^guided/ { printf \"%.3f\\n\", $5 }' curve.csv | diff - ratios");
    assert_contains(run(0, "cat curve.svg").out, "no library");
    curve = run(0, "rbc curve rack.csv train.csv --library rack.library --method cblr --steps 5");
    assert_contains(curve.err, "built the library flatters it: 20 of 20 demands");
}
END_TEST

START_TEST(the_papers_figure_falls_with_the_size_of_the_library)
{
    run(0, "rbc experiment search-curve --runs 12 --format csv | awk -F, '"
           "$2 == 25 { small[$1] = $4 } $2 == 600 { large[$1] = $4 } END { exit !("
           "large[\"published\"] < small[\"published\"]"
           " && large[\"improved\"] < large[\"published\"] && large[\"improved\"] >= 1) }'");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("library");
    TCase *cases = tcase_create("library");
    tcase_add_checked_fixture(cases, copy_inputs, NULL);
    tcase_add_test(cases, a_demand_that_was_studied_starts_from_its_configuration);
    tcase_add_test(cases, solving_adds_to_a_library_only_with_learn);
    tcase_add_test(cases, a_library_of_format_1_still_opens);
    tcase_add_test(cases, writing_to_format_1_brings_it_up_to_date_and_loses_nothing);
    tcase_add_loop_test(cases, the_same_seed_builds_the_same_bytes_on_any_number_of_threads, 0, 2);
    tcase_add_test(cases, a_library_nearly_halves_the_excess_cost_of_cblr);
    tcase_add_test(cases, a_studied_demand_is_its_own_nearest_case);
    tcase_add_test(cases, a_query_shows_a_tie_and_has_one_heading);
    tcase_add_test(cases, each_retrieval_setting_changes_what_is_retrieved);
    tcase_add_test(cases, an_edited_catalogue_gets_one_note_and_its_own_optima);
    tcase_add_test(cases, reordered_rows_lose_no_stored_configuration);
    tcase_add_loop_test(cases, an_unusable_file_is_refused_and_left_as_it_was, 0,
                        RBC_COUNT(spoilers));
    tcase_add_test(cases, a_killed_learner_keeps_what_it_had_saved);
    tcase_add_loop_test(cases, a_full_disk_is_reported_and_loses_nothing, 0, 2);
    tcase_add_test(cases, two_writers_at_once_give_what_a_merge_gives);
    tcase_add_loop_test(cases, a_sample_takes_only_demands_that_are_new, 0, 2);
    tcase_add_test(cases, small_builds_train_on_earlier_demands_but_only_once_an_edition);
    tcase_add_test(cases, a_merge_keeps_the_training_of_the_largest_library);
    tcase_add_test(cases, training_shows_progress_and_a_cancelled_one_loses_no_demand);
    tcase_add_loop_test(cases, what_would_mislead_is_refused_or_noted, 0, RBC_COUNT(remarks));
    tcase_add_test(cases, a_curve_reports_what_solve_finds);
    tcase_add_test(cases, the_papers_figure_falls_with_the_size_of_the_library);
    suite_add_tcase(suite, cases);
    TCase *trial = tcase_create("trial");
    tcase_add_test(trial, advice_that_does_harm_is_switched_off);
    suite_add_tcase(suite, trial);
    return suite;
}
