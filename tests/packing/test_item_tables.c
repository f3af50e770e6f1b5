/* Tables of items, as people write them. */
#include "rbc/base/text.h"
#include "rbc/io/reader/items_reader.h"
#include "rbc/model/catalog_items.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <stdio.h>

#define NODES "name,price,cpu,ram_gb,vendor\nsmall,1,2,7.5,acme\nlarge,3,8,32,acme\n"
#define PLAIN "web cpu=0.5 ram_gb=1 x40; db cpu=4 ram_gb=28 x3 max 1"

static rbc_status read_into(const rbc_catalog *base, const char *text, rbc_catalog **out,
                            rbc_error *err)
{
    rbc_source *source;
    ck_assert_int_eq(rbc_source_from_memory("i.csv", text, strlen(text),
                                            listening(RBC_DECIMAL_AUTO), &source, NULL),
                     RBC_OK);
    rbc_status status = rbc_items_read(base, source, out, err);
    rbc_source_close(source);
    return status;
}

static void describe_item(const rbc_catalog *catalog, int32_t i, rbc_text *text)
{
    const rbc_items *items = catalog->items;
    rbc_text_print(text, "%s%s", i > 0 ? "; " : "", catalog->resource_names[items->first + i]);
    for (int32_t d = 0; d < items->dimensions; d++)
        rbc_text_print(text, " %s=%g", rbc_items_dimension_name(catalog, d),
                       (double)rbc_item_size(items, i)[d] * rbc_number_to_double(items->unit[d]));
    if (items->has_counts)
        rbc_text_print(text, " x%d", (int)items->wanted[i]);
    if (items->max[i] != RBC_UNLIMITED)
        rbc_text_print(text, " max %d", (int)items->max[i]);
}

/* The description, or else the error. The base is destroyed first, as a caller may. */
static const char *read_items(const char *table)
{
    static rbc_error out;
    rbc_catalog *base = catalog_from("c.csv", NODES), *catalog;
    rbc_status status = read_into(base, table, &catalog, &out);
    rbc_catalog_destroy(base);
    if (status != RBC_OK)
        return out.message;
    rbc_text text = {0};
    for (int32_t i = 0; i < catalog->items->count; i++)
        describe_item(catalog, i, &text);
    ck_assert_int_eq(rbc_catalog_find_component(catalog, "large"), 1);
    snprintf(out.message, sizeof out.message, "%s", rbc_text_string(&text));
    rbc_text_clear(&text);
    rbc_catalog_destroy(catalog);
    return out.message;
}

static const reading_case tables[] = {
    {"name,cpu,ram_gb,count,max\nweb,0.5,1,40,\ndb,4,28,3,1\n", PLAIN, NULL},
    {"\xef\xbb\xbfItem;CPU;RAM GB;Qty;Max\r\nweb;0,5;1;40;unlimited\r\n\r\ndb;4;28;3;1\r\n", PLAIN,
     NULL},
    {",name,cpu,ram_gb,count,max\n0,web,1/2,1.0,40.0,\n1,db,4,28,3,1.0\n", PLAIN, NULL},
    {"pod,cpu,ram_gb,count,max,team\nweb,0.5,1,40,,shop\ndb,4,28,3,1,\n", PLAIN,
     "'team' holds text"},
    {"name,cpu,ram_gb,count,max\n,cores,GB,,\nweb,0.5,1,40,\ndb,4,28,3,1\nTotal,4.5,29,43,\n",
     PLAIN, "is skipped"},
    {"name,ram_gb\nweb,\n", "web ram_gb=0", NULL},
    {"name,cpu,ram_bg\nweb,1,2\n", "i.csv:1: unknown resource 'ram_bg'; did you mean 'ram_gb'?",
     NULL},
    {"name,cpu,memory\nweb,1,default\ndb,1,28\n",
     "i.csv:1: unknown resource 'memory'; if it does not matter...", "'memory' holds text"},
    {"name,cpu,ram_gb\n,cores,MB\nweb,1,8\n", "i.csv:3: column 'ram_gb': '8' is in MB...", NULL},
    {"name,cpu,vendor\nweb,1,2\n", "i.csv:2: 'vendor' is no resource...", NULL},
    {"name,count\nweb,1\n", "i.csv:1: the header names no resource...", NULL},
    {"cpu,count\n1,1\n", "line 2 cpu=1 x1", NULL},
    {"name,cpu,CPU\nweb,1,2\n", "i.csv:2: duplicate column...", NULL},
    {"name,cpu\n", "i.csv:1: the table has no items", NULL},
    {"name,cpu\nweb,1\nWeb,2\n", "web (line 2) cpu=1; web (line 3) cpu=2", NULL},
    {"name,cpu\n,1\n", "i.csv:2: an item has no name", NULL},
    {"name,cpu\nram_gb,1\n", "i.csv:2: the item 'ram_gb' has the name of a resource...", NULL},
    {"name,cpu\nweb,-1\ndb,x\n", "i.csv:2: 'web' has a negative 'cpu'...", "i.csv:3"},
    {"name,cpu\nweb,500m\n", "web cpu=0.5", NULL},
    {"name,cpu,Vendor\nweb,1,acme\ndb,2,\n", "web cpu=1 Vendor=acme=1; db cpu=2 Vendor=acme=0",
     NULL},
    {"name,cpu,vendor name\nweb,1,acme\n",
     "i.csv:1: column 'vendor name' may be the catalogue's...", NULL},
    {"name,cpu,count\nweb,1,2.5\n", "i.csv:2: column 'count'...", NULL},
    {"name,cpu\nweb,1e-15\ndb,1e15\n",
     "i.csv:1: the items' amounts of 'cpu' need more than 18 digits...", NULL},
};

START_TEST(a_table_is_read_or_its_fault_is_named)
{
    check_case(&tables[_i], read_items(tables[_i].text));
}
END_TEST

START_TEST(too_many_items_are_refused)
{
    rbc_text text = {0};
    rbc_text_add(&text, "name,cpu\n");
    for (int i = 0; i <= RBC_MAX_ITEMS; i++)
        rbc_text_print(&text, "i%d,1\n", i);
    ck_assert_str_eq(read_items(rbc_text_string(&text)),
                     "i.csv:10002: too many items: the limit is 10000");
    rbc_text_clear(&text);
}
END_TEST

START_TEST(demands_name_items_and_room_is_rounded_down)
{
    rbc_catalog *base = catalog_from("c.csv", NODES), *catalog, *twice;
    ck_assert_int_eq(read_into(base, "name,ram_gb,count\nweb,2,5\ndb,6,\n", &catalog, NULL),
                     RBC_OK);
    ck_assert(rbc_items_capacity(catalog, 0, 0) == 3 && rbc_items_capacity(catalog, 1, 0) == 16);
    ck_assert_str_eq(read_demands(catalog, "d.csv", "name,db,cpu\na,2,1\n"), "a cpu=1 db=2");
    rbc_error err;
    ck_assert_int_eq(read_into(catalog, "name,cpu\nx,1\n", &twice, &err), RBC_ERR_INPUT);
    ck_assert_str_eq(err.message, "i.csv:1: the catalogue has items already");
    rbc_catalog_destroy(catalog);
    ck_assert_int_eq(rbc_catalog_find_resource(base, "web"), -1);
    rbc_catalog_destroy(base);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("item_tables");
    TCase *cases = tcase_create("item_tables");
    tcase_add_loop_test(cases, a_table_is_read_or_its_fault_is_named, 0, COUNT(tables));
    tcase_add_test(cases, too_many_items_are_refused);
    tcase_add_test(cases, demands_name_items_and_room_is_rounded_down);
    suite_add_tcase(suite, cases);
    return suite;
}
