/* Packing as a user meets it: reports, reasons, refusals, large counts, threads and libraries. */
#include "cases/store/casefile.h"
#include "rbc/base/array.h"
#include "rbc/base/text.h"
#include "rbc/base/wide.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define SOLVE "cd $T && rbc solve nodes.csv --items pods.csv "
#define BATCH "cd $T && rbc solve nodes.csv demands.csv --items pods.csv --format csv "
#define COSTS "| cut -d, -f1-3 | uniq"

/* Pooled, two databases would fit in three small nodes for 3. Each needs a large one. */
static void write_files(void)
{
    run_command("cd $T && printf 'name,price,cpu,ram_gb,disk\\nsmall,1,2,8,\\nlarge,3.5,6,24,\\n"
                "lean,2.5,8,4,\\nvolume,0.25,,,100\\n' >nodes.csv && "
                "printf 'name,cpu,ram_gb,max\\nweb,0.5,1,\\ndb,2,12,1\\nhuge,1,64,\\nodd,7,5,\\n"
                "job,1.5,5,\\n' >pods.csv && echo name,web,db,job >demands.csv && "
                "for d in $(seq 24); do echo d$d,$((d * 7 %% 23)),$((d %% 4)),$((d * 5 %% 9)); "
                "done >>demands.csv && printf 'cpu\\n4\\n' >pooled.csv");
}

static const struct {
    const char *options;
    int code;
    const char *part;
} runs[] = {
    {"--need db=2 --format json", 0,
     "\"cost\":7,\"bound\":7,\"counts\":{\"large\":2},"
     "\"loads\":[{\"component\":\"large\",\"units\":2,\"items\":{\"db\":1}}]"},
    {"--need db=2 --need web=16", 0, "large          2  8 web, 1 db"},
    {"--need db=2 --format csv", 0, "large,2,2 × (1 db)"},
    {"--need db=2 --format order", 0, "large,2,0,2,3.5,7,2 × (1 db)"},
    {"--need db=2 --format dot", 0, "label=\"1 db\\l\""},
    {"--need db=1 --need disk=150 --format json", 0, "{\"large\":1,\"volume\":2}"},
    {"--need db=1 --need cpu=6 --format json", 0, "\"cost\":4.5"},
    {"--need disk=1 --need db=0 --format json", 0, "\"counts\":{\"volume\":1},\"loads\":[]"},
    {"--need web=2.5 --format json", 0, "\"items\":{\"web\":3}"},
    {"--need web=9e11 --need db=1e10 --format json", 0, "\"optimal\",\"cost\":240000000000,"},
    {"pooled.csv", 1, "the item 'huge' fits in no component"},
    {"--need db=2 --stats", 0, "column-generation"},

    {"--need huge=1 --need web=1", 1,
     "the item 'huge' fits in no component: it takes 64 of 'ram_gb', and none has more than 24"},
    {"--need odd=1", 1, "none has 7 of 'cpu' and 5 of 'ram_gb' together"},
    {"--need db=1 --exclude large", 1, "such as 'large', are excluded"},
    {"--need db=3 --need 'db<=2'", 1, "3 of the item 'db' are needed, which is above its limit"},
    {"--need db=2 --budget 4", 1, "the budget of 4; a budget of 7 would do"},
    {"--need db=2 --max-count 1", 1, "the limit of 1 units; 2 would do"},
    {"--need db=1 --need disk=1 --max-kinds 1", 1, "on kinds of component; 2 would do"},
    {"--need db=1 --need disk=1 --exclude volume", 1, "provides 'disk'"},
    {"--need db=2 --max large=1", 1, "keep to each component's max"},

    {"--need web=2e12", 3, "too many items to place"},
    {"--need db=1 --method cblr", 3, "--items needs --method exact or guided"},
    {"--need db=1 --method guided", 0, "optimal, cost 3.5"},
    {"--need db=1 --idle large", 3, "idle cannot be used with --items"},
    {"--need db=1 --verify", 3, "verify cannot be used with --items"},
    {"--need db=1 --top 2", 0, "3.5  1 large"},
    {"--need db=1 --maximize disk --budget 9", 0, "optimal, 2200 disk, cost 9"},
};

START_TEST(a_run_ends_as_it_should)
{
    command_result run = run_command(SOLVE "%s 2>&1", runs[_i].options);
    assert_contains(run.out, runs[_i].part);
    ck_assert_int_eq(run.code, runs[_i].code);
}
END_TEST

START_TEST(threads_change_no_cost)
{
    char *one = strdup(run_command(BATCH "--threads 1" COSTS).out);
    ck_assert_str_eq(run_command(BATCH "--threads 3" COSTS).out, one);
    assert_contains(one, "d24,optimal");
    free(one);
}
END_TEST

/* More kinds than the LP takes, of which each pair fills a bar. */
START_TEST(very_many_kinds_get_a_plan_and_a_bound)
{
    command_result run = run_command(
        "cd $T && printf 'name,price,length\\nbar,1,3001\\n' >bars.csv && "
        "(echo name,length,count; for k in $(seq 901 2100); do echo c$k,$k,1; done) >cuts.csv && "
        "rbc solve bars.csv --items cuts.csv --gap 0.3 --time-limit 300 --format json");
    assert_contains(run.out, "\"bound\":600,");
    assert_contains(run.out, "\"loads\":[{");
}
END_TEST

/* Greedy filling would take cheap short bars for the short cuts, and long ones for the rest. */
START_TEST(very_many_kinds_get_a_plan_that_obeys_max_kinds)
{
    command_result run = run_command(
        "cd $T && printf 'name,price,length\\nshort,1,1500\\nlong,9,3001\\n' >bars.csv && "
        "(echo name,length,count; for k in $(seq 901 2100); do echo c$k,$k,1; done) >cuts.csv && "
        "rbc solve bars.csv --items cuts.csv --max-kinds 1 --gap 1 --format json");
    assert_contains(run.out, "\"counts\":{\"long\":");
}
END_TEST

static size_t stored_loads(const char *name)
{
    rbc_casebase base = {0};
    char *path = rbc_format("%s/%s", scratch_folder(), name);
    ck_assert_int_eq(rbc_casefile_read(path, false, &base, NULL), RBC_OK);
    size_t loads = rbc_record_table_loads(&base.tables[RBC_SOLVED]);
    rbc_casebase_clear(&base);
    free(path);
    return loads;
}

static void expect_same_costs(const char *library)
{
    char *alone = strdup(run_command(BATCH COSTS).out);
    ck_assert_str_eq(run_command(BATCH "--library %s" COSTS, library).out, alone);
    free(alone);
}

/* A gap of 1 takes the first plan. */
START_TEST(a_library_recalls_its_plans)
{
    run_command(
        _i ? BATCH "--library a --learn"
           : "cd $T && rbc library build nodes.csv demands.csv --items pods.csv --library a");
    ck_assert_uint_gt(stored_loads("a"), 24);
    expect_same_costs("a");
    char *best = strdup(run_command(BATCH "| cut -d, -f1,3 | uniq").out);
    ck_assert_str_ne(run_command(BATCH "--gap 1 | cut -d, -f1,3 | uniq").out, best);
    ck_assert_str_eq(run_command(BATCH "--gap 1 --library a | cut -d, -f1,3 | uniq").out, best);
    free(best);
}
END_TEST

START_TEST(upkeep_loses_no_load)
{
    run_command("cd $T && head -9 demands.csv >first.csv && sed 2,9d demands.csv >rest.csv && "
                "rbc solve nodes.csv first.csv --items pods.csv --library a --learn; "
                "rbc solve nodes.csv rest.csv --items pods.csv --library b --learn");
    ck_assert_int_eq(run_command("cd $T && rbc library merge a b --output c").code, 0);
    size_t loads = stored_loads("c");
    ck_assert_uint_eq(loads, stored_loads("a") + stored_loads("b"));
    ck_assert_int_eq(run_command("cd $T && rbc library prune nodes.csv --library c --size 1 && "
                                 "rbc library refresh nodes.csv --library c")
                         .code,
                     0);
    ck_assert_uint_eq(stored_loads("c"), loads);

    run_command("cd $T && sed -i 's/^job,1.5,5/job,2,7/; s/^web,0.5,1,/web,0.5,1,3/' pods.csv");
    assert_contains(run_command(BATCH "--library c").err, "the catalogue has changed");
    expect_same_costs("c");
    ck_assert_int_eq(
        run_command("cd $T && rbc library refresh nodes.csv --items pods.csv --library c").code, 0);
    ck_assert_str_eq(run_command(BATCH "--library c").err, "");
    ck_assert_uint_gt(stored_loads("c"), 24);
}
END_TEST

/* Rewrites every stored load, with a checksum that fits. */
static void forge_loads(void (*change)(rbc_load_entry *entry))
{
    rbc_casebase base = {0};
    char *path = rbc_format("%s/a", scratch_folder());
    ck_assert_int_eq(rbc_casefile_read(path, false, &base, NULL), RBC_OK);
    const rbc_record_table *solved = &base.tables[RBC_SOLVED];
    for (size_t d = 0; d < solved->count; d++)
        for (int32_t k = 0; k < solved->records[d]->load_length; k++)
            change((rbc_load_entry *)&solved->records[d]->loads[k]);
    ck_assert_int_eq(
        rbc_casefile_write(path, &base, &(rbc_casefile_options){.replace = true}, NULL), RBC_OK);
    rbc_casebase_clear(&base);
    free(path);
}

static void overfill(rbc_load_entry *entry)
{
    entry->count = entry->is_head ? 1 : RBC_MAX_COUNT;
}

static void take_first_name(rbc_load_entry *entry)
{
    entry->name = 0;
}

static void make_negative(rbc_load_entry *entry)
{
    entry->count = -1;
}

START_TEST(forged_loads_change_no_answer)
{
    run_command(BATCH "--library a --learn");
    forge_loads(overfill);
    expect_same_costs("a");
    forge_loads(take_first_name);
    expect_same_costs("a");
    forge_loads(make_negative);
    assert_contains(run_command(BATCH "--library a").err, "the library is damaged");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("packing_commands");
    TCase *cases = tcase_create("packing_commands");
    tcase_set_timeout(cases, 600);
    tcase_add_checked_fixture(cases, write_files, NULL);
    tcase_add_loop_test(cases, a_run_ends_as_it_should, 0, RBC_COUNT(runs));
    tcase_add_test(cases, threads_change_no_cost);
    tcase_add_test(cases, very_many_kinds_get_a_plan_and_a_bound);
    tcase_add_test(cases, very_many_kinds_get_a_plan_that_obeys_max_kinds);
    tcase_add_loop_test(cases, a_library_recalls_its_plans, 0, 2);
    tcase_add_test(cases, upkeep_loses_no_load);
    tcase_add_test(cases, forged_loads_change_no_answer);
    suite_add_tcase(suite, cases);
    return suite;
}
