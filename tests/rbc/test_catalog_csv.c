#include "rbc/model/builder.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RACK "psu 1045.5 watts=3000 max 2; blade 310 watts=-95 cpu=16.25"
#define ROWS "psu,1045.5,3000,,2\nblade,310,-95,16.25,\n"
#define HEADER "name,price,watts,cpu,max\n"

static const reading_case saved_otherwise[] = {
    {HEADER ROWS, RACK, NULL},
    {"name;price;watts;cpu;max\r\npsu;1045.5;3000;;2\r\nblade;310;-95;16.25;", RACK, NULL},
    {"name\tprice\twatts\tcpu\tmax\rpsu\t1045.5\t3000\t\t2\rblade\t310\t-95\t16.25\t\r", RACK,
     NULL},
    {"name;price;watts;cpu;max\npsu;1.045,50 €;3.000;;2\nblade;310 €;−95;16,25;\n", RACK, NULL},
    {"name;price;watts;cpu;max\npsu;1\u00a0045,5;3 000;-;2\nblade;310;95-;16,25;–\n", RACK, NULL},
    {HEADER "psu,\"$1,045.50\",\"3,000\", $ - ,2.0\nblade,$310,(95),1.625E+01,\n", RACK, NULL},
    {HEADER "psu,CHF 1’045.5,3'000,,2\nblade,３１０,-95,65/4,\n", RACK, NULL},
    {"\ufeff\"Part\", \"COST\" ,watts , cpu,MAX\n psu\u00a0,1045.5,3000,,2\nblade, 310,-95,16.25\n",
     RACK, "c.csv:3: the row has 4 cells and the header 5"},
    {"name;price;watts;cpu;max\npsu;1045,5;3000,--;;2\nblade;310,- €;-95,-;16,25;\n", RACK, NULL},
    {HEADER "psu,1045.5 usd,3000.–,,2\nblade,310,-95,16.25,Unlimited\n\x1a", RACK, NULL},
    {"Part Name,Unit_Price,watts,cpu,max\n" ROWS "# as of May\n", RACK, NULL},
    {"Product,price_usd,watts,cpu,max\n" ROWS, RACK, NULL},
    {"name,Cost €,watts,cpu,max\n" ROWS, RACK, NULL},
    {HEADER "psu,1045.5,3000,,2\n\ufeff" HEADER "blade,310,-95,16.25,inf\n", RACK,
     "c.csv:3: this row repeats the header"},
    {HEADER ROWS ",1355.5,2905,,\n", RACK, "c.csv:4: this row only sums"},
    {"Item,Price (EUR),watts,cpu,max\n" ROWS, RACK, NULL},
    {"max,watts,price,component,cpu\n2,3000,1045.5,psu,\n,-95,310,blade,16.25\n", RACK, NULL},
    {"\n,,,,\n" HEADER "\n,,,,\n   \n" ROWS ",,,,,,\n\n", RACK, NULL},
    {",name,price,,watts,cpu,max,\n,psu,1045.5,,3000,,2,\n,blade,310,,-95,16.25,,\n", RACK, NULL},
    {",price,watts,cpu,max\n" ROWS, RACK, NULL},
    {",name,price,watts,cpu,max\n0,psu,1045.5,3000,,2\n1,blade,310,-95,16.25,\n", RACK, NULL},
    {"Parts; prices, \"net,,,,\nPrice,2024\n\n" HEADER ROWS, RACK, "c.csv:4: this is the header"},
    {"\"Part\nname\";\"Price\n(EUR)\";watts;cpu;max\npsu;1045,5;3000;;2\nblade;310;-95;16,25;",
     RACK, NULL},
    {"\"Parts,\nby price\",,\n\"Part\nname\",\"Unit\nprice\",watts,cpu,max\n" ROWS, RACK,
     "c.csv:3: this is the header"},
    {HEADER "psu,1045.5 eur,3000,,2\nblade,€310,\u200e-95,16.25,\n", RACK, NULL},
    {HEADER "psu,Fr. 1045.5,3000,,2\nblade,Fr. 310,—95,16.25,\n", RACK, NULL},
    {"sep=,\n" HEADER ROWS, RACK, "c.csv:2: this is the header"},
    {"```csv\n" HEADER ROWS "```\n", RACK, "c.csv:2: this is the header"},
    {HEADER ",EUR,W,cores,\n" ROWS, RACK, NULL},
    {HEADER ROWS "Total,1355.5,2905,16.25,2\n", RACK, "c.csv:4: this row only sums"},
    {HEADER "psu,1045.5,3000,,2,\nblade,310,-95,16.25,,\n", RACK, "the rest are empty"},
    {"name,about,price,watts,cpu,max\npsu,\"a \"\"big\"\",\nloud one\",1045.5,3000,,2\n"
     "blade,2U,310,-95,16.25,\n",
     RACK, "column 'about' holds text, and is skipped"},
};

START_TEST(a_catalogue_saved_in_another_way_reads_the_same)
{
    check_case(&saved_otherwise[_i], read_catalog("c.csv", saved_otherwise[_i].text));
}
END_TEST

static const reading_case meanings[] = {
    {"name,price,u\na,\"1,234\",1\nb,2.5,1", "a 1234 u=1; b 2.5 u=1", NULL},
    {"name,price,u\na,1.234,1\nb,\"2,5\",1", "a 1234 u=1; b 2.5 u=1", NULL},
    {"name;price;u\na;1,234;1\nb;2;0,125", "a 1.234 u=1; b 2 u=0.125", NULL},
    {"name,price,u\na,1.234,1", "a 1.234 u=1", NULL},
    {"name\tprice\tu\na\t$1.234\t1", "a 1.234 u=1", NULL},
    {"name,price,zones\na,1.250,\"1,2\"\nb,0.5,3", "a 1.25; b 0.5", "needs --decimal comma"},
    {"name,price,u\na,\"12,34,567\",1", "a 1234567 u=1", NULL},
    {"name,price,u\n3.5\" disk,1,1\n'=cmd,2,1", "3.5\" disk 1 u=1; =cmd 2 u=1", NULL},
    {"name;price;\"w, min, max, h\"\n \na;2;1", "a 2 w, min, max, h=1", NULL},
    {"name,price,u\nCaf\xe9,\x80 2,1", "Café 2 u=1", "Windows-1252"},
    {"name,price,u\na,1,0.333333333333333", "a 1 u=1/3", "0.333333333333333 is read as 1/3"},
    {"name,price,u\na,1,1e15\nb,1,0.12345678901234568",
     "a 1 u=1000000000000000; b 1 u=0.12345678901234568", NULL},
    {"name,price,cost,item\na,1,2,3", "a 1 cost=2 item=3", "'cost' is read as a resource"},
    {"name,Price (per 100)\na,2", "a 0.02", NULL},
    {"name,Price per pack,pack\na,5,100\nb,2,", "a 0.05 pack 100; b 2", NULL},
    {"name,Price (per 100 g),protein (g)\na,2,7", "a 2 protein (g)=7", "per 100 g"},
    {"name,Price (CAD)\na,$2\nb,CA$3", "a 2; b 3", NULL},
    {"name,price,currency\na,1,5", "a 1 currency=5", NULL},
    {"name,price,size,unit\na,1,2,kg\nb,1,500,g", "a 1 size=2; b 1 size=0.5", "counted in kg"},
    {"name,price,length (in)\na,1,47 3/4\nb,1,7' 6½\"\nc,1,2 ft",
     "a 1 length (in)=47.75; b 1 length (in)=90.5; c 1 length (in)=24", NULL},
    {"name,price,u\na,1,0.037037037037037", "a 1 u=1/27", "is read as 1/27"},
    {"name,price,stock\na,1,5\nb,1,-2", "a 1 stock=5; b 1 stock=-2", NULL},
    {"name,price,In stock\na,1,yes", "a 1", "holds text"},
    {"name,price,u\nServers,,\na,1,1\n,9,", "a 1 u=1", "nothing to buy"},
    {"name,price,u\na,1,1\nb,3,2\nSubtotal,4,3\nc,2,2\nd,2,5\nSubtotal,4,7\nMax,3,5",
     "a 1 u=1; b 3 u=2; c 2 u=2; d 2 u=5", "only sums"},
    {"provides,price\nR1,2\nR1,3", "R1 2 R1=1; R1 (line 3) 3 R1=1", NULL},
    {"name,price,resource,amount\na,2,u,3\nb,1,u,1\na,2,v,-1", "a 2 u=3 v=-1; b 1 u=1", NULL},
    {"name,price\na,$1.234", "a 1.234", NULL},
    {"name,price\na,1.200 €\nb,\"2,5 €\"", "a 1200; b 2.5", NULL},
    {"name,price,maximum\na,1,2", "a 1 max 2", NULL},
    {"name,price,Max. qty\na,1,2", "a 1 max 2", NULL},
    {"name,price,Setup ($)\na,1,2", "a 1 setup 2", NULL},
    {"name,price,price 10+\na,1,2", "a 1 from 10 at 2", NULL},
    {"name,price,price 2024\na,1,2", "a 1 price 2024=2", NULL},
    {"name,Price (1-9),Price (10-99),\"1,000+ price\"\na,3,2,1", "a 3 from 10 at 2 from 1000 at 1",
     NULL},
    {"name,1+,10+,Qty 100\na,3,2,1", "a 3 from 10 at 2 from 100 at 1", "read as price tiers"},
    {"name,price,10+,1k+\na,3,2,1", "a 3 from 10 at 2 from 1000 at 1", "read as price tiers"},
    {"name,price,9-17,65+\na,3,2,1", "a 3 9-17=2 65+=1", NULL},
    {"name,price\na,\"1-9:0.5,10-99:0.4,100-:0.3\"", "a 0.5 from 10 at 0.4 from 100 at 0.3", NULL},
    {"name,price\na,\"1+ $0.50\n1,000+ $0.40\"", "a 0.5 from 1000 at 0.4", NULL},
    {"name;price\na;1: 0,5 € | 10: 0,4 €", "a 0.5 from 10 at 0.4", NULL},
    {"name,price\na,\"1:5,10:4\"", "a 5 from 10 at 4", NULL},
    {"no,name,price\n1,a,1\n2,b,2\nTotal,,3", "a 1 no=1; b 2 no=2", "this row only sums"},
    {"name,price,price@1000000000000000000\na,2,1", "a 2 from 1000000000000000000 at 1", NULL},
    {"SKU,price,Order multiple\na,1,5 pcs", "a 1 pack 5", NULL},
    {"name,price,u\na,1,1 vCPU\nb,1,0\nc,1,-2 vCPUs", "a 1 u=1; b 1; c 1 u=-2", NULL},
    {"name,price,RAM (GiB)\na,1,512 MiB\nb,1,2", "a 1 RAM (GiB)=0.5; b 1 RAM (GiB)=2", NULL},
    {"name,price\na,$2/month\nb,3 USD/month", "a 2; b 3", "are per month"},
    {"name,price,u,v\na,1,1,1\nb,1,n/a,2", "a 1 v=1; b 1 v=2", "c.csv:3: column 'u': 'n/a'"},
    {"name,price,u,u\na,1,1,1", "a 1 u=1", NULL},
    {"name,price,u\na,1,-5V\nb,1,blue", "a 1; b 1", "holds text"},
    {"name,price,max_iops,minerals,packets\na,1,2,3,4", "a 1 max_iops=2 minerals=3 packets=4",
     NULL},
    {"name,cost (a),cost (b),price\na,1,2,3", "a 3 cost (a)=1 cost (b)=2", "'price' is the price"},
    {"name,price,u\n# old,1,2\n\"# new\",2,2", "# new 2 u=2", "is a comment"},
    {"name,price,u\n#10 screw,1,2", "#10 screw 1 u=2", NULL},
    {"name,price,u\na,1,n/a", "a 1", "column 'u' holds text"},
    {"name,price,u\na,1,1\nb,3,1\nAverage,2,1", "a 1 u=1; b 3 u=1", "only sums"},
    {"name,price,u\nOats,3,1\nTotal Bran,3,2", "Oats 3 u=1; Total Bran 3 u=2", NULL},
    {"name,price,min,max\na,1,3,2", "a 1 min 3 max 2", NULL},
    {"name,price,Requires,excludes,setup,pack,price@10,Price @ 4\n"
     "a,9,b | C|b|a,,50,6,8.5,8.75\nb,1,,c,,,,\nc,1,,,,,,",
     "a 9 setup 50 pack 6 requires b requires c from 4 at 8.75 from 10 at 8.5; "
     "b 1 excludes c; c 1 excludes b",
     NULL},
};

START_TEST(cells_mean_what_their_writer_meant)
{
    check_case(&meanings[_i], read_catalog("c.csv", meanings[_i].text));
}
END_TEST

static const reading_case faults[] = {
    {"", "c.csv:1: the file is empty", NULL},
    {"name,price,u\n", "c.csv:1: the catalogue has no components", NULL},
    {"name,prize,u\na,1,1",
     "c.csv:1: the header has no 'price' column; likely: 'prize'; say which with --column "
     "'price=prize'",
     NULL},
    {"price,u\n1,1", "c.csv:1: the header has no 'name' column...", NULL},
    {"name|price\na|1", "c.csv:1: no header with 'name' and 'price', separated by...", NULL},
    {"a,1,2\nname,price,u\nb,1,1", "c.csv:1: this looks like data...", NULL},
    {"name,price,u,u\na,1,1,-1", "c.csv:2: duplicate column 'u'...", NULL},
    {"name,price,u,U\na,1,-1,1", "c.csv:2: duplicate column 'u'...", NULL},
    {"name,price,Price\na,1,2", "c.csv:2: duplicate column 'price'...", NULL},
    {"name,Price,Unit price\na,6,2", "c.csv:1: duplicate column: 'Price' and 'Unit price'...",
     NULL},
    {"name,price,Stock\na,1,5", "c.csv:1: column 'Stock' may limit what is bought...", NULL},
    {"name,price,Availability\na,1,sold out", "c.csv:1: column 'Availability' may limit...", NULL},
    {"name,price,Min qty\na,1,5", "c.csv:1: column 'Min qty' may limit what is bought...", NULL},
    {"name,price,Max temp\na,1,-5", "c.csv:1: 'Max temp' may not add up...", NULL},
    {"name,price,u\na,1,5\nb,1,#REF!", "c.csv:3: column 'u': '#REF!' is not a number...", NULL},
    {"name,price,u\nOats,3,1\nTotal,5,2", "c.csv:3: 'Total' may be a component or a summary...",
     NULL},
    {"name,price,u\n#old,1,2", "c.csv:2: '#old' may be a name or a comment...", NULL},
    {"name,price,u\na,1,1\nb,1", "c.csv:3: the file ends in a row of 2 cells...", NULL},
    {"name\tprice\na\t1.234", "c.csv:2: column 'price': '1.234' may hold a decimal mark...", NULL},
    {"name,price,currency\na,1,TRY\nb,1,EGP",
     "c.csv:3: column 'price': '1' is in another currency...", NULL},
    {"name,price,billing\na,1,monthly\nb,1,hourly", "c.csv:3: column 'price': '1' is per hour...",
     NULL},
    {"name,Price per kg,kg\na,2,25", "c.csv:2: column 'Price per kg': '2' may not be the price...",
     NULL},
    {"name,Price (per 100),bolts\na,2,100", "c.csv:2: column 'Price (per 100)': '2' may not be...",
     NULL},
    {"name,price,resource,amount\na,2,u,3\na,3,v,1", "c.csv:3: duplicate name 'a'...", NULL},
    {"name,price,,u\na,1,5,1", "c.csv:2: '5' stands in column 3, which has no heading", NULL},
    {"name,price,u\na,,1", "c.csv:2: 'a' has no price; write 0 if free, or use --skip-unpriced",
     NULL},
    {"name,price,u\na,-2,1", "c.csv:2: 'a' has a negative price, -2", NULL},
    {"name,price,u\na,1/2,1", "c.csv:2: column 'price': '1/2' is a fraction...", NULL},
    {"name,price,u\na,1,1\n\na,2,1", "c.csv:4: duplicate name 'a'; repeat --column name=...", NULL},
    {"name,price,u\n,1,1", "c.csv:2: the row has no name", NULL},
    {"name,price,u\na,1,-1\nb,1,n/a", "c.csv:3: column 'u': 'n/a' is not a number...", NULL},
    {"name,price,u\na,1,n/a\nb,1,-1", "c.csv:2: column 'u': 'n/a' is not a number...", NULL},
    {"name,price,u\na,1,-300 W\nb,1,15%", "c.csv:3: column 'u': '15%' is not in the unit...", NULL},
    {"name,price,u\na,1,-3 kW\nb,1,15", "c.csv:3: column 'u': '15' is not in the unit of...", NULL},
    {"name,price,u\na,1,-3 W\nb,1,-2 W\nc,1,varies", "c.csv:4: column 'u': 'varies' is not...",
     NULL},
    {"name,price,u (GB)\na,1,-512 MB", "c.csv:2: column 'u (GB)': '-512 MB' is not in the...",
     NULL},
    {"name,price,u\na,1,-5k", "c.csv:2: column 'u': '-5k' is not a number...", NULL},
    {"name,price\na,1 hourly\nb,2 monthly", "c.csv:3: column 'price': '2 monthly' is per month...",
     NULL},
    {"name,price\na,\"1:1,200,100:1,100\"", "c.csv:2: column 'price': '1:1,200,100:1,100' is no...",
     NULL},
    {"name,price,u\na,1,#DIV/0!\nb,1,-1", "c.csv:2: column 'u': '#DIV/0!' is not a number...",
     NULL},
    {"name,price,u\na,1,n/a\nb,1,-8 gigabytes", "c.csv:2: column 'u': 'n/a' is not...", NULL},
    {"name,price,u\na,1,1\nb,1,1\n,3,1", "c.csv:4: the row has no name", NULL},
    {"name,price,u\na,1,1\nb,1,1\n,,5", "c.csv:4: the row has no name", NULL},
    {"name,price\na,1.234\nb,\"1,234\"", "c.csv:3: column 'price': '1,234' may hold...", NULL},
    {"name,price\na,$1\nb,€1", "c.csv:3: column 'price': '€1' is in another currency...", NULL},
    {"name,price,setup\na,$1,€1", "c.csv:2: column 'setup': '€1' is in another currency...", NULL},
    {"name,price\na,1.200 €\nb,3 €", "c.csv:2: column 'price': '1.200 €' may hold...", NULL},
    {"name,price\na,50¢", "c.csv:2: column 'price': '50¢' is not a number...", NULL},
    {"name,price\n1.5,\"1,234\"",
     "c.csv:2: column 'price': '1,234' may hold a decimal mark or a thousands separator; say "
     "which with --decimal point or --decimal comma",
     NULL},
    {"name;price\na;1.234", "c.csv:2: column 'price': '1.234' may hold a decimal mark...", NULL},
    {"name;price\na;1.5\nb;1,5",
     "c.csv:3: column 'price': '1,5' needs --decimal comma, but line 2 has a decimal point", NULL},
    {"name,price,u\na,1,234,5", "c.csv:2: the row has 4 cells, the header 3...", NULL},
    {"name,price,u,max\na,1,5,\nb,1,234,5,", "c.csv:3: the row has 5 cells, the first...", NULL},
    {"name,price\na,1\n\"b,2\nc,3\n", "c.csv:3: a quote opens here and is never closed", NULL},
    {"name,price\n\"a\"b,1", "c.csv:2: a quote is misplaced...", NULL},
    {"name,price\n\"a\nb\",1\nc,x",
     "c.csv:4: column 'price': 'x' is not a number; --skip-unpriced...", NULL},
    {"name,price,max\na,1,2.5", "c.csv:2: column 'max': 2.5 is not a whole number...", NULL},
    {"name,price,max\na,1,1e19", "c.csv:2: column 'max': 10000000000000000000 is above...", NULL},
    {"name,price,pack\na,1,0", "c.csv:2: the pack of 'a' must be 1 or more", NULL},
    {"name,price,price@ten\na,1,1", "c.csv:1: column 'price@ten': a price break is...", NULL},
    {"name,price,price@2,cost@2\na,3,1,2", "c.csv:2: 'a' has two prices from 2 units", NULL},
    {"name,price,excludes\na,1,a", "c.csv:2: 'a' excludes itself", NULL},
    {"name,price,requires\nfan,1,\na,1,fna\nb,1,",
     "c.csv:3: 'a' requires an unknown component 'fna'; did you mean 'fan'?", NULL},
    {"name,price,u\na,1,1e-20\nb,1,1e20", "c.csv:3: the amounts of 'u' need more than 36...", NULL},
    {"\xd0\xcf\x11\xe0",
     "c.csv: this is an old or encrypted Excel workbook; in the spreadsheet program...", NULL},
};

START_TEST(a_fault_is_refused_with_its_place_and_cause)
{
    check_case(&faults[_i], read_catalog("c.csv", faults[_i].text));
}
END_TEST

START_TEST(the_decimal_option_settles_what_the_file_does_not)
{
    const char text[] = "name;price\na;1,234";
    ck_assert_str_eq(read_bytes("c.csv", text, strlen(text), RBC_DECIMAL_POINT), "a 1234");
    ck_assert_str_eq(read_bytes("c.csv", text, strlen(text), RBC_DECIMAL_COMMA), "a 1.234");
    ck_assert_str_eq(read_bytes("c.csv", text, strlen(text) - 1, RBC_DECIMAL_POINT),
                     "c.csv:2: column 'price': '1,23' is not a number with --decimal point");
}
END_TEST

START_TEST(utf_16_is_read_in_both_byte_orders_with_or_without_its_mark)
{
    const uint16_t text[] = u"\ufeffname\tprice\r\né\U0001f50c\t2\r\n";
    char bytes[sizeof text];
    size_t size = 0;
    for (const uint16_t *unit = text + _i / 2; *unit; unit++) {
        bytes[size++] = (char)(_i % 2 ? *unit >> 8 : *unit & 255);
        bytes[size++] = (char)(_i % 2 ? *unit & 255 : *unit >> 8);
    }
    ck_assert_str_eq(read_bytes("c.csv", bytes, size, RBC_DECIMAL_AUTO), "é\U0001f50c 2");
}
END_TEST

START_TEST(a_nul_byte_is_no_end_of_a_number)
{
    const char text[] = "name,price\na,12\0\0\0";
    ck_assert_str_eq(read_bytes("c.csv", text, sizeof text - 1, RBC_DECIMAL_AUTO),
                     "c.csv:2: a NUL byte; the file is damaged, is not text, or needs --encoding");
}
END_TEST

START_TEST(rounded_fractions_are_noted_once)
{
    read_catalog("c.csv", "name,price,u\na,1,0.333333333333333\nb,1,0.666666666666667");
    ck_assert_ptr_nonnull(strchr(heard, '\n'));
    ck_assert_str_eq(strchr(heard, '\n'), "\n");
}
END_TEST

START_TEST(each_resource_and_the_prices_are_scaled_to_coprime_integers)
{
    rbc_catalog *catalog = catalog_from("c.csv", "name,price,u,idle\na,0.5,-1/3,\nb,1.25,0.5,");
    const rbc_model *model = &catalog->model;
    ck_assert(model->resources == 2 && model->amount[0] == -2 && model->amount[1] == 3);
    ck_assert(model->price[0] == 2 && model->price[1] == 5 && !model->rules);
    rbc_demand *demand;
    rbc_wide need[2];
    ck_assert_int_eq(rbc_demand_create(catalog, &demand, NULL), RBC_OK);
    demand->amounts[0] = (rbc_number){-1, 4};
    demand->amounts[1] = (rbc_number){1, 1000};
    ck_assert_int_eq(rbc_demand_scale(demand, need, NULL), RBC_OK);
    ck_assert(need[0] == -1 && need[1] == 1);
    demand->amounts[0] = rbc_number_whole(RBC_MAX_SCALED);
    ck_assert_int_eq(rbc_demand_scale(demand, need, NULL), RBC_ERR_RANGE);
    rbc_demand_destroy(demand);
    rbc_catalog_destroy(catalog);
}
END_TEST

START_TEST(a_table_may_be_as_wide_as_the_limit_and_no_wider)
{
    char *text = malloc(10 * (size_t)RBC_MAX_RESOURCES), *end = stpcpy(text, "name,price");
    for (int i = 0; i < RBC_MAX_RESOURCES; i++)
        end += sprintf(end, ",r%d", i);
    stpcpy(end, "\na,1,2\n");
    ck_assert_str_eq(read_catalog("c.csv", text), "a 1 r0=2");
    stpcpy(end, ",more\na,1,2\n");
    ck_assert_str_eq(read_catalog("c.csv", text),
                     "c.csv:1: too many resources: the limit is 100000");
    free(text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("catalog_csv");
    TCase *cases = tcase_create("catalog_csv");
    tcase_add_loop_test(cases, a_catalogue_saved_in_another_way_reads_the_same, 0,
                        COUNT(saved_otherwise));
    tcase_add_loop_test(cases, cells_mean_what_their_writer_meant, 0, COUNT(meanings));
    tcase_add_loop_test(cases, a_fault_is_refused_with_its_place_and_cause, 0, COUNT(faults));
    tcase_add_test(cases, the_decimal_option_settles_what_the_file_does_not);
    tcase_add_loop_test(cases, utf_16_is_read_in_both_byte_orders_with_or_without_its_mark, 0, 4);
    tcase_add_test(cases, a_nul_byte_is_no_end_of_a_number);
    tcase_add_test(cases, rounded_fractions_are_noted_once);
    tcase_add_test(cases, each_resource_and_the_prices_are_scaled_to_coprime_integers);
    tcase_add_test(cases, a_table_may_be_as_wide_as_the_limit_and_no_wider);
    suite_add_tcase(suite, cases);
    return suite;
}
