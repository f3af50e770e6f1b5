/* MPS and LP files, from their text to the answer in their own terms. */
#include "engine/rbc.h"
#include "engine/report/report.h"
#include "rbc/base/random.h"
#include "rbc/base/text.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static rbc_result *solve(const rbc_catalog *catalog, const char *gap)
{
    rbc_demand_stream *stream;
    rbc_demand *demand;
    rbc_solver *solver;
    rbc_result *result;
    bool found;
    ck_assert_int_eq(rbc_demands_open(catalog, NULL, NULL, &stream, NULL), RBC_OK);
    ck_assert_int_eq(rbc_demand_new(catalog, &demand, NULL), RBC_OK);
    ck_assert(rbc_demands_next(stream, demand, &found, NULL) == RBC_OK && found);
    ck_assert_int_eq(rbc_solver_new(catalog, &solver, NULL), RBC_OK);
    ck_assert_int_eq(rbc_solver_set(solver, "gap", gap, NULL), RBC_OK);
    ck_assert_int_eq(rbc_solve(solver, demand, &result, NULL), RBC_OK);
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_demands_close(stream);
    return result;
}

/* Like "14 x=2 y=1", or "infeasible", or the error. */
static const char *optimum_of(const char *file, const char *text)
{
    static char answer[1024];
    const char *read = read_catalog(file, text);
    if (strncmp(read, file, strlen(file)) == 0)
        return read;
    rbc_catalog *catalog = catalog_from(file, text);
    rbc_result *result = solve(catalog, "0");
    rbc_value cost, bound;
    bool has_cost = rbc_result_cost(result, &cost);
    char *end = stpcpy(answer, has_cost ? cost.text : rbc_outcome_name(rbc_result_outcome(result)));
    if (has_cost) {
        ck_assert(rbc_result_outcome(result) == RBC_OPTIMAL && rbc_result_bound(result, &bound));
        ck_assert_str_eq(bound.text, cost.text);
        for (size_t j = 0; j < rbc_component_count(catalog); j++) {
            if (rbc_catalog_part(catalog, (int32_t)j) != RBC_PART_VARIABLE)
                continue;
            const char *amount = rbc_result_quantity(result, j, NULL);
            end += sprintf(end, " %s=", rbc_component_name(catalog, j));
            end += amount ? sprintf(end, "%s", amount)
                          : sprintf(end, "%lld", (long long)rbc_result_count(result, j));
        }
    }
    rbc_result_free(result);
    rbc_catalog_free(catalog);
    return answer;
}

#define BEGIN " M 'MARKER' 'INTORG'\n"
#define END " M 'MARKER' 'INTEND'\n"
/* One integer `x`, which costs 1 and stands in one row `r`. */
#define ONE(head, type, tail) \
    head "ROWS\n N obj\n " type " r\nCOLUMNS\n" BEGIN " x obj 1 r 1\n" END tail "ENDATA\n"
#define MAX "NAME\nOBJSENSE\n    MAX\n"
#define WIDE "BOUNDS\n LO B x -50\n UP B x 50\n"

static const reading_case mps_files[] = {
    {MAX
     "ROWS\n N obj\n N spare\n L c1\n G c2\n E c3\nCOLUMNS\n" BEGIN
     " x obj 3 c1 1\n x c2 1 c3 1\n y obj 2 c1 1\n y c2 -1 spare 9\n z obj -1 c1 1\n z c3 1\n" END
     "RHS\n R obj -7 c1 4.5\n R c2 -2 c3 3\nRANGES\n R c2 3\n"
     "BOUNDS\n UP B x 10\n PL B y\n LO B z -1\n UP B z 5\nENDATA\n",
     "14 x=2 y=1 z=1", NULL},
    {ONE(MAX, "G", "RHS\n R r 4\nRANGES\n R r -3\n" WIDE), "7 x=7", NULL},
    {ONE("", "L", "RHS\n R r 4\nRANGES\n R r 6\n" WIDE), "-2 x=-2", NULL},
    {ONE(MAX, "E", "RHS\n R r 4\nRANGES\n R r 3\n" WIDE), "7 x=7", NULL},
    {ONE("", "E", "RHS\n R r 4\nRANGES\n R r -3\n" WIDE), "1 x=1", NULL},
    {ONE(MAX, "G", "RANGES\n R r 0\n" WIDE), "0 x=0", NULL},
    {ONE("", "L", "RHS\n R r 1000.1\nRANGES\n R r 999.1\n" WIDE), "1 x=1", NULL},
    {ONE("", "G", "RHS\n r 9007199254740993\nBOUNDS\n PL x\n"),
     "9007199254740993 x=9007199254740993", NULL},
    {ONE("OBJSENSE MAXIMIZE\n", "L", "RHS\n R r 9\n"), "1 x=1", "m.mps:7: 'x' and any other"},
    {ONE("", "L", "RHS\n R r 9\nBOUNDS\n BV B x\n LO B x 1\n"), "1 x=1", NULL},
    {ONE("*SENSE:Maximize\n", "L", "RHS\n R r 9.5\nBOUNDS\n LO B x 0\n"), "9 x=9", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n UP B x 1e30\n"), "9 x=9", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n LO B x 0\n UP B x 1\n"), "1 x=1", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n UI B x 2.5\n"), "2 x=2", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n BV B x 1\n"), "1 x=1", NULL},
    {ONE("", "G", "BOUNDS\n\u00a0FX\u00a0B x 2\v\n"), "2 x=2", NULL},
    {ONE("", "L", "BOUNDS\n FX B x -3\n"), "-3 x=-3", NULL},
    {ONE("* Non-zeros:  2\n", "G", "RHS\n R obj 5\n"), "5 x=0", "is read as 0 or 1"},
    {ONE("", "G", "BOUNDS\n LO B x 3\n UP B x 2\n"), "infeasible", NULL},
    {"NAME\r\nROWS\r\n N  COST\r\n G  MY ROW\r\n G  my row\r\nCOLUMNS\r\n"
     "    MARKER    'MARKER'                 'INTORG'\r\n"
     "    BIG ONE   COST               2.5   MY ROW               2\r\n"
     "              my row               1\r\n"
     "RHS\r\n"
     "              MY ROW               5\r\n"
     "BOUNDS\r\n"
     " UP           BIG ONE              9\r\n"
     "ENDATA\r\n",
     "7.5 BIG ONE=3", NULL},
    {"ROWS\n N  COST      $ in euros\n G  R\nCOLUMNS\n    X         COST               2.5\n"
     "              R                    2\nRHS\n              R                    5\nENDATA\n",
     "6.25 X=5/2", NULL},
    {"ROWS\n N obj\n G r\nCOLUMNS\n x obj 1 r 1\nENDATA\n", "0 x=0", NULL},
    {ONE("", "L", "BOUNDS\n FR B x\n"), "unbounded", NULL},
    {ONE("", "G", "RHS\n R r -7.5\nBOUNDS\n FR B x\n"), "-7 x=-7", NULL},
    {ONE("", "G", "RHS\n R r -5\nBOUNDS\n UP B x -2\n"), "-5 x=-5", "negative upper bound"},
    {ONE("", "G", "RHS\n R r -5\nBOUNDS\n UP B x -2\n LO B x 0\n"), "infeasible", NULL},
    {ONE(MAX, "G", "RANGES\n R r 3\nRHS\n R r 4\n" WIDE), "7 x=7", NULL},
    {ONE(MAX, "E", "RHS\n R r 4\nRANGES\n R r 1e30\n" WIDE), "50 x=50", NULL},
    {ONE(MAX, "G", "RANGES\n A r 3\n B r 9\n" WIDE), "3 x=3", "the set 'B' is left out"},
    {ONE(MAX, "G", "BOUNDS\n UP A x 3\n UP B x 9\n"), "3 x=3", "the set 'B' is left out"},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n UP B x Infinity\n"), "9 x=9", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n UP B x 1.79769313486232e+308\n"), "9 x=9", NULL},
    {ONE("", "G", "BOUNDS\n FX B x 1\n BV B x\n"), "1 x=1", NULL},
    {ONE(MAX, "G", "BOUNDS\n BV x 1\n"), "1 x=1", NULL},
    {ONE("", "G", " rhs\nRHS r 2 $ two\n Bounds\nPL BOUNDS x\nSOS\n"), "2 x=2", NULL},
    {ONE("", "G", "RHS\nOBJSENSE\nMAXIMIZE\n" WIDE), "50 x=50", NULL},
    {"OBJNAME b\nROWS\n N a\n N b\nLAZYCONS\n G $r\nCOLUMNS\n RHS a 5 b 2\n RHS $r 1 $r 1\n"
     "RHS\n RHS $r 5 a 1\nBOUNDS\n LI B RHS 0\nENDATA\n",
     "6 RHS=3", NULL},
    {"ROWS\n N o\n G r\nCOLUMNS\n" BEGIN " x o 1\n y o 5 r 1\n x r 2\n" END " c o 2 r 1\n"
     "RHS\n R r 9\nBOUNDS\n PL B x\n PL B y\n FX B c 1.5\nENDATA\n",
     "7 x=4 y=0", NULL},
    {ONE("OBJNAME r\n", "G", WIDE), "m.mps:12: OBJNAME 'r' is no row of type N", NULL},
    {ONE("", "G", "RHS\n R r 1 r 2\n"), "m.mps:9: row 'r' has two right-hand sides", NULL},
    {ONE("* Generated by MPModelProtoExporter\n", "G", WIDE " BV B y\n"), "0 x=0", NULL},
    {ONE("", "G", "BOUNDS\n UP B y 1\n"), "m.mps:9: column 'y' not found", NULL},
    {ONE("", "G", "BOUNDS\n LO B x inf\n"), "m.mps:9: a number is infinite...", NULL},
    {ONE("", "G", "SOS\n S1 SOS s 1\n"), "m.mps:9: SOS constraints are not supported", NULL},
    {ONE("", "G", "INDICATORS\n IF r x 1\n"), "m.mps:9: indicator constraints are not...", NULL},
    {ONE("", "G", "EXTRA\n"), "m.mps:8: 'EXTRA' is no section of a linear MPS file", NULL},
    {ONE(MAX, "G", "BOUNDS\n PL B x\n"), "unbounded", NULL},
    {ONE("", "G", "RHS\n R r 1\nBOUNDS\n SC B x 4\n LO B x 2.5\n"), "3 x=3", NULL},
    {ONE("", "G", "BOUNDS\n LO B x 2\n SI B x 4\n"), "0 x=0", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n LO B x 2\n SC B x 0\n"), "9 x=9", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n LO B x 10\n SC B x\n"), "0 x=0", NULL},
    {ONE("", "G", "RHS\n R a-b 1\n"), "m.mps:9: row 'a-b' not found", NULL},
    {ONE("", "G", "RHS\n R r one\n"), "m.mps:9: 'one' is not a number", NULL},
    {ONE("", "G", "QUADOBJ\n x x 1\n"), "m.mps:9: quadratic terms are not supported", NULL},
    {"ROWS\n N obj\n", "m.mps:2: the file ends without ENDATA", NULL},
};

START_TEST(an_mps_file_is_solved_in_its_own_terms_or_refused)
{
    check_case(&mps_files[_i], optimum_of("m.mps", mps_files[_i].text));
}
END_TEST

#define RANGED(sense, rows) sense "\n x + y\nst\n " rows "\ngeneral\n x y\nend"
#define LISTED(tail) "min\n x + y\nst\n x + y >= 1\ngeneral\n x y\n" tail "\nend"

static const reading_case lp_files[] = {
    {"\\ a comment\nmax\n obj: +3 x +2 y -1 z  +7\nst\n c1: x + y + z <= +4.5\n lo: x - y >= -2\n"
     " up: x - y =< 1\n x + z = 3\nbounds\n x <= 10\n -1 <= z <= 5\nbin\ngen\n x y\n z\nsemi\nend",
     "14 x=2 y=1 z=1", NULL},
    {"Maximize\n 3x + 2y\nSubject To\n x + y <= 4\n x + 3y <= 6\nGeneral\n x y\nEnd", "12 x=4 y=0",
     NULL},
    {"  Minimize\n   1.5 - 2 x[0,a-b] + é\n  Subject To\n  Bounds\n   -inf <= x[0,a-b] <= 3\n"
     "   x[0,a-b] >= 1\n  Generals\n   x[0,a-b]\n  Binaries\n   é\n  End\n",
     "-4.5 x[0,a-b]=3 é=0", NULL},
    {"min\nst\n end: 2 bin = 6\ngeneral\n bin\nend", "0 bin=3", NULL},
    {"min\n\u00a0x\nst\n 2\u00a0x >=\u202f3\f\ngeneral\n x \u00a0\nend", "2 x=2", NULL},
    {"min\n x\ngeneral\n x\nend", "0 x=0", NULL},
    {"min\n x\nst\n 0.333333333333333 x >= 1\ngeneral\n x\nend", "3 x=3", "m.lp:4: 0.3333"},
    {"min\n x\nst\n 2 x = 3\ngeneral\n x\nend", "infeasible", NULL},
    {"min\n 2 x\nst\n x >= 1\nend", "2 x=1", NULL},
    {"min\n 2 x\nst\n x <= 1\nbounds\n x free\ngen\n x\nend", "unbounded", NULL},
    {RANGED("min", "r: 2.5 <= x - y <= 7"), "3 x=3 y=0", NULL},
    {RANGED("min", "0 >= -x - 2 y >= -7\n -9 <=\n - x <= -2"), "2 x=2 y=0", NULL},
    {RANGED("max", "r: 7.5 >= x + 2 y >= 0"), "7 x=7 y=0", NULL},
    {RANGED("max", "r: -1e30 <= x + 2 y <= 4"), "4 x=4 y=0", NULL},
    {RANGED("min", "r: 1 <= x >= 2"), "m.lp:4: a range is written as 1 <= x + y <= 2", NULL},
    {RANGED("min", "r: 1 = x"), "1 x=1 y=0", NULL},
    {RANGED("min", "r: x + 2 y - ~r_1 = 2\nbounds\n 0 <= ~r_1 <= 3.5"), "1 x=0 y=1", NULL},
    {RANGED("max", "r: x + 2 y - ~r_1 = 2\nbounds\n 0 <= ~r_1 <= 3.5"), "5 x=5 y=0", NULL},
    {RANGED("min", "r: x - y + Rgr = 9\nbounds\n Rgr <= 5"), "4 x=4 y=0", NULL},
    {RANGED("min", "r: x - y + s = 9\nbounds\n s <= 5"), "4 x=4 y=0 s=5", NULL},
    {RANGED("min", "1: x + -2 y >= - -3\n 2 : y >= 1"), "6 x=5 y=1", NULL},
    {RANGED("min", "x >= 1\nbounds\n x <= inf\n 2 <= y <= Infinity"), "3 x=1 y=2", NULL},
    {RANGED("min", "x + y >="), "m.lp:5: expected a number or a variable, not 'general'", NULL},
    {"min\n x\nst\n x >= 1\ngeneral\n x\nbounds\n x >= 3\nend", "3 x=3", NULL},
    {"max\n x - y\nst\n x - y <= 9\nbounds\n 0 <= x <= +inf\n y free\nbinary\n x y\nend",
     "1 x=1 y=0", NULL},
    {"min\n x - y\nbounds\n x = 1\n y <= 0\nbinary\n x y\nend", "1 x=1 y=0", NULL},
    {"max\n x\nbounds\n x <= 5\nbinary\n x\nend", "m.lp:2: variable 'x' is binary, but...", NULL},
    {"max: 3x;\n", "m.lp:1: expected Minimize or Maximize; only CPLEX LP files are read", NULL},
    {"min\n x\nst\n x >= 1\ngeneral\n x", "m.lp:6: the file ends without End...", NULL},
    {"min\n x\nst\n x >=", "m.lp:4: expected a number or a variable, but the file ends", NULL},
    {"min\n x y\nend", "m.lp:2: expected +, - or Subject To, not 'y'", NULL},

    /* Rows */
    {"min\n x + 2 x - 1 + 3\nst\n x + y + x - y >= 3\ngen\n x y\nend", "8 x=2 y=0", NULL},
    {RANGED("min", "2 + x - 5 >= 1 + 2\n 3 <= y + 1"), "8 x=6 y=2", NULL},
    {RANGED("min", "a: x >= 2 y + 1\n b: y >= 2"), "7 x=5 y=2", NULL},
    {RANGED("min", "r: 4 <= x + 1 <= 9 s: y => 1"), "4 x=3 y=1", NULL},
    {RANGED("min", "-inf <= x - y <= -2\n inf >= x"), "2 x=0 y=2", NULL},
    {RANGED("min", "x >= 2\n - y <= -1"), "3 x=2 y=1", NULL},
    {RANGED("min", "c: 0 >= -5\n x >= 1"), "1 x=1 y=0", NULL},
    {RANGED("min", "c: 0 >= 5"), "infeasible", NULL},
    {RANGED("min", "c: >= 5"), "infeasible", NULL},
    {RANGED("min", "c: x >= 1\nLazy Constraints\n c: y >= 1"), "2 x=1 y=1", NULL},
    {RANGED("min", "x >= 2 y\n + x >= 3"), "m.lp:4: it is unclear where the row ends...", NULL},
    {RANGED("min", "1e99 x >= 1"), "m.lp:4: a number is infinite, or too large...", NULL},
    {RANGED("min", "x >= 0\nbounds\n 9 >= x >= 4\n 2 = y"), "6 x=4 y=2", NULL},

    /* Headings, and variables that are called like them */
    {"max\n 2 y + x\nst\n x + y <= 9\ngeneral\n x\n Binary\n y\nend", "10 y=1 x=8", NULL},
    {"max 2 y + x such\tthat c: x + y <= 9\ngen x bin y end", "10 y=1 x=8", NULL},
    {"min\n gen\nst\n bin + gen >= 3\n c:\n end\n + bin <= 1\nbounds\n st <= 1\n"
     "gen\n gen\n st\nbin\n bin\n end\nend",
     "2 gen=2 bin=1 end=0 st=0", NULL},
    {"Minimize\nOBJ: bin + 2 end + 3 x\nSubject To\n_C1: bin + end + x >= 2.5\n"
     "Generals\nbin\nend\nx\nEnd\n",
     "3 bin=3 end=0 x=0", NULL},
    {"max\n gen + bin\nst\n gen <= 4\nbin\n bin\ngen\n gen\nend", "5 gen=4 bin=1", NULL},
    {"max\n x + bin\nst\n x <= 4\ngen\nx\nbin\nbin\nend", "m.lp:8: 'bin' may be a variable...",
     NULL},
    {"min\n st\nSubject To\n st >= 1\nend", "m.lp:3: Subject To comes twice...", NULL},

    /* Continuous variables */
    {RANGED("min", "x - c >= 0\nbounds\n c = 2.5"), "3 x=3 y=0", NULL},
    {RANGED("min", "x - d >= 0\n d - 3 c = 1\n 2 c >= 3\n 4 c <= 6"), "6 x=6 y=0", NULL},
    {RANGED("min", "x + c + d >= 2\n c + d <= 0"), "2 x=2 y=0", NULL},
    {RANGED("min", "c = 2\nbounds\n c <= 1"), "infeasible", NULL},
    {RANGED("min", "x + c >= 2\n c <= 1"), "1 x=1 y=0 c=1", NULL},
    {"min\n x + c\nst\n 3 c = 1\ngen\n x\nend", "1/3 x=0 c=1/3", NULL},
    {"min\n t\nst\n t - 12.5 a - 19 b = 0\n 3 a + 5 b >= 22\nbounds\n t free\ngen\n a b\nend",
     "88 t=88 a=4 b=2", NULL},
    {"max\n x\nbounds\n x <= 0.123456789\nend", "0.123456789 x=123456789/1000000000", NULL},
    {"min\n x\nbounds\n -5e18 <= x <= 9e19\nst\n x >= -2.5\nend", "-2.5 x=-5/2", NULL},
    {"min\n x\nst\n x + y >= -3\n x - y >= -4\nbounds\n x free\n y free\nend", "-3.5 x=-7/2 y=1/2",
     NULL},

    /* Only the cheaper bound is needed */
    {RANGED("max", "x <= 4.5\n y - x <= -6\nbounds\n x free\n y free"), "2 x=4 y=-2", NULL},
    {"min\n x\nst\n x - 2 y >= 7\nbounds\n -inf <= y <= 9\n z free\ngen\n x y z\nend",
     "0 x=0 y=-4 z=0", NULL},

    /* Bounds that only the rows together imply */
    {RANGED("max", "x - 0.999999999 y <= 1\n y - x <= 0"), "2000000000 x=1000000000 y=1000000000",
     NULL},
    {RANGED("max", "2.00000000000000000001 x - y <= 4\n 2 y - x <= 4"), "6 x=3 y=3", NULL},
    {RANGED("min", "2 x - y >= -4\n 2 y - x >= -4\nbounds\n x free\n y free"), "-8 x=-4 y=-4",
     NULL},
    {RANGED("max", "x - y <= -1\n y - x <= -1"), "infeasible", NULL},
    {RANGED("max", "x - 1.00000000000000000001 y <= 1\n y - x <= 0"), "unbounded", NULL},
    {"max\n x + y\n + z\nst\n 2 x - y <= 4\n 2 y - x <= 4\ngen\n x y z\nend", "unbounded", NULL},

    /* The optimum is far from the relaxation's, beyond the trial box */
    {"min\n y\nst\n 10007 x - 10009 y = 1\n u + v = 0\n u - v = 0\nbounds\n u free\n v free\n"
     "gen\n x y\nend",
     "5003 y=5003 x=5004 u=0 v=0", NULL},
    {"min\n y + 9000 s\nst\n 10007 x - 10009 y + s - u = 1\n u + v <= 0\n u - v <= 0\n u + w >= 0\n"
     " u - w >= 0\nbounds\n x free\n u free\n v free\n w free\ngen\n x y\nbin\n s\nend",
     "5003 y=5003 s=0 x=5004 u=0 v=0 w=0", NULL},

    /* Rounded fractions */
    {RANGED("min", "0.333333333333 x >= 1"), "3 x=3 y=0", "0.333333333333 is read as 1/3"},
    {RANGED("min", "0.666666666666 x >= 2"), "3 x=3 y=0", "is read as 2/3"},
    {RANGED("min", "3.333333333330e-01 x >= 1"), "3 x=3 y=0", "is read as 1/3"},
    {RANGED("min", "0.47619047619 x >= 10"), "21 x=21 y=0", "is read as 10/21"},
    {RANGED("min", "3333.33333333 x >= 10000"), "3 x=3 y=0", "is read as 10000/3"},
    {RANGED("min", "0.33333333333333331483 x >= 1"), "3 x=3 y=0", "is read as 1/3"},
    {RANGED("min", "0.33333333333 x >= 1"), "4 x=4 y=0", NULL},
    {RANGED("min", "0.999999999999 x >= 1"), "2 x=2 y=0", NULL},
    {RANGED("min", "x >= 1.000000000000000001"), "2 x=2 y=0", NULL},

    /* Features that rbc lacks */
    {"min\n [ x^2 ]/2\nend", "m.lp:2: quadratic terms are not supported", NULL},
    {RANGED("min", "q: x + [ x * y ] >= 1"), "m.lp:4: quadratic terms are not supported", NULL},
    {RANGED("min", "i: x = 1 -> y >= 2"), "m.lp:4: indicator constraints are not supported", NULL},
    {RANGED("min", "c: y >= 1\nLazy Constraints 2\n x >= 2"), "3 x=2 y=1", NULL},
    {RANGED("min", "c: y >= 1\nLazy Constraints\n 2\n x >= 2"), "2 x=1 y=1", NULL},
    {RANGED("min", "c: y >= 1\nDelayed Rows\n x >= 2\nModel Cuts\n y >= 2"), "4 x=2 y=2", NULL},
    {"max\n x + y\nsubjectto\n x + 2 y <= 5\n x <= 3\ngens\n y\nbins\n x\nend", "3 x=1 y=2", NULL},
    {"min\nobj: bins + 2 scenario\nst\nc: bins + scenario >= 2\nGeneral\nbins\nscenario\nEnd",
     "2 bins=2 scenario=0", NULL},
    {"min\nbins\nst\nbins >= 3\ngeneral\nbins\nend", "3 bins=3", NULL},
    {"max\n x\nst\n x <= 3\ngeneral\n bins\n x\nend", "3 x=3 bins=0", NULL},
    {"min\n3\nbin\nst\n bin >= 1\ngeneral\n bin\nend", "m.lp:3: this may be a variable or a...",
     NULL},
    {"min\nbound\nst\n bound >= 1\ngeneral\n bound\nend", "m.lp:2: this may be a variable or a...",
     NULL},
    {LISTED("s.c.\n y\nbounds\n y >= 2"), "1 x=1 y=0", NULL},
    {"min\n y\nst\n y >= 1\nbounds\n y >= 2.5\nSemi Integers\n y\nend", "3 y=3", NULL},
    {LISTED("Partial Integers\n y >= 3"), "m.lp:8: partial integers are not supported", NULL},
    {LISTED("Scenario high\nBounds\n y >= 3"), "m.lp:7: several scenarios are not supported", NULL},
    {RANGED("min", "s: S1:: x:1 y:2"), "m.lp:4: SOS constraints are not supported", NULL},
    {RANGED("min", "SOS\n s: S1:: x:1 y:2"), "m.lp:5: SOS constraints are not supported", NULL},
    {RANGED("min", "General Constraints\n x = ABS ( y )"), "m.lp:5: general and piecewise...",
     NULL},
    {"min\n y\nst\n y >= 1\nbounds\n y >= 2.5\nSemi-Continuous\n y\nend", "2.5 y=5/2", NULL},
};

START_TEST(an_lp_file_is_solved_in_its_own_terms_or_refused)
{
    check_case(&lp_files[_i], optimum_of("m.lp", lp_files[_i].text));
}
END_TEST

/* Row i stands on line 4 + i and asks for x_i - x_(i+1) >= i. Then come `tail`, and a name a line.
 */
static const char *long_lp_file(rbc_text *text, int rows, const char *tail)
{
    text->length = 0;
    rbc_text_add(text, "min\n x0\nst\n");
    for (int i = 0; i < rows; i++)
        rbc_text_print(text, " x%d - x%d >= %d\n", i, i + 1, i);
    rbc_text_print(text, "%sgeneral\n", tail);
    for (int i = 0; i <= rows; i++)
        rbc_text_print(text, " x%d\n", i);
    rbc_text_add(text, "end\n");
    return rbc_text_string(text);
}

START_TEST(a_long_lp_file_keeps_its_terms_and_its_line_numbers)
{
    rbc_text text = {0};
    rbc_catalog *catalog = catalog_from("m.lp", long_lp_file(&text, 2000, ""));
    const rbc_model *model = &catalog->model;
    ck_assert(model->components == 2001 && model->resources == 2000);
    ck_assert_str_eq(catalog->resource_names[1999], "r.2003");
    for (int j = 1; j < 2000; j++) {
        int32_t k = model->start[j];
        ck_assert(model->start[j + 1] == k + 2 && model->price[j] == 0);
        ck_assert(model->resource[k] == j - 1 && model->amount[k] == -1);
        ck_assert(model->resource[k + 1] == j && model->amount[k + 1] == 1);
    }
    rbc_catalog_free(catalog);
    ck_assert_str_eq(read_catalog("m.lp", long_lp_file(&text, 2000, " x1 + >= 1\n")),
                     "m.lp:2004: expected a number or a variable, not '>='");
    ck_assert_str_eq(read_catalog("m.lp", long_lp_file(&text, 2000, "bounds\n x1 <= y\n")),
                     "m.lp:2005: expected a number, not 'y'");
    rbc_text_clear(&text);
}
END_TEST

START_TEST(a_model_is_known_by_how_it_starts)
{
    ck_assert_str_eq(optimum_of("<stdin>", mps_files[0].text), "14 x=2 y=1 z=1");
    ck_assert_str_eq(optimum_of("<stdin>", lp_files[1].text), "12 x=4 y=0");
    ck_assert_str_eq(optimum_of("<stdin>", "max\n x\nst\n x <= 4\ngen\n x\nend"), "4 x=4");
    ck_assert_str_eq(optimum_of("<stdin>", "\n MIN obj: x + 1\ngen\n x\nend"), "1 x=0");
    ck_assert_str_eq(optimum_of("m.LP.gz", "min x_of_a_kind\ngen x_of_a_kind end"),
                     "0 x_of_a_kind=0");
    ck_assert_str_eq(read_catalog("<stdin>", "max,name,price\n2,a,1\n"), "a 1 max 2");
}
END_TEST

START_TEST(the_bound_of_a_maximum_lies_above_it)
{
    rbc_catalog *catalog = catalog_from(
        "m.lp", "max\n 31 a + 44 b + 57 c + 73 d\nst\n 29 a + 41 b + 53 c + 67 d <= 1000\n"
                "general\n a b c d\nend");
    rbc_result *rough = solve(catalog, "1"), *best = solve(catalog, "0");
    rbc_value cost, bound, optimum;
    ck_assert(rbc_result_cost(rough, &cost) && rbc_result_bound(rough, &bound));
    ck_assert(rbc_result_cost(best, &optimum));
    ck_assert_str_eq(optimum.text, "1086");
    ck_assert(cost.value <= optimum.value && optimum.value <= bound.value);
    rbc_result_free(rough);
    rbc_result_free(best);
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(a_shifted_model_takes_no_other_demands)
{
    rbc_catalog *catalog = catalog_from("m.lp", lp_files[0].text);
    ck_assert_ptr_nonnull(strstr(read_demands(catalog, "d.csv", "c1\n3\n"), "no other demands"));
    rbc_catalog_free(catalog);
    /* The bound that its row implies would not hold for them. */
    catalog = catalog_from("m.lp", "min\n x\nst\n c1: x >= 5\nbounds\n x free\ngen\n x\nend");
    ck_assert_ptr_nonnull(strstr(read_demands(catalog, "d.csv", "c1\n3\n"), "no other demands"));
    rbc_catalog_free(catalog);
    /* Nor once it is converted, where that bound is 0 and so leaves no offset. */
    catalog = catalog_from("m.json", "{\"objective\": {\"maximize\": false, \"constant\": 0}, "
                                     "\"components\": [{\"name\": \"x\", \"price\": 1, "
                                     "\"provides\": {\"c1\": 1}}]}");
    ck_assert_ptr_nonnull(strstr(read_demands(catalog, "d.csv", "c1\n-3\n"), "no other demands"));
    rbc_catalog_free(catalog);
}
END_TEST

#define SLACKS(rows) "max\n 3 x - s - t\nst\n " rows "\nbounds\n x <= 9\ngen\n x\nend"

/* Whether `s` is left divisible. */
static const struct {
    const char *text;
    bool is_divisible;
} slacks[] = {
    {SLACKS("4 x - 2 s <= 6"), false},
    {SLACKS("4 x - 2 s <= 5"), true},
    {SLACKS("3 x - 2 s <= 6"), true},
    {SLACKS("x - s = 1\n 0.5 s + 0.3 t >= 1"), false},
    {SLACKS("x - s <= 3\n x + s >= 1\n t >= 0.5"), false},
    {SLACKS("x - s <= 3\n x + s >= 1.5"), true},
    {SLACKS("s + t - x >= 0\n s - t = 0"), true},
};

START_TEST(a_variable_is_an_integer_only_if_some_optimum_has_it_whole)
{
    rbc_catalog *catalog = catalog_from("m.lp", slacks[_i].text);
    ck_assert(rbc_catalog_extent(catalog, 1).is_divisible == slacks[_i].is_divisible);
    rbc_catalog_free(catalog);
}
END_TEST

#define MIPLIB "/usr/share/coin/Data/Sample/" /* from coinor-libcoinutils-dev */

static const char *const published[][2] = {
    {MIPLIB "p0033.mps", "3089"}, {MIPLIB "lseu.mps", "1120"}, {MIPLIB "p0201.mps", "7615"}};

static void check_optimum(const char *path, const char *optimum)
{
    rbc_catalog *catalog;
    rbc_error err;
    ck_assert_msg(rbc_catalog_load(path, NULL, &catalog, &err) == RBC_OK, "%s", err.message);
    rbc_result *result = solve(catalog, "0");
    rbc_value cost;
    ck_assert(rbc_result_outcome(result) == RBC_OPTIMAL && rbc_result_cost(result, &cost));
    ck_assert_msg(strcmp(cost.text, optimum) == 0, "%s gave %s", path, cost.text);
    rbc_result_free(result);
    rbc_catalog_free(catalog);
}

START_TEST(miplib_models_reach_their_published_optima)
{
    check_optimum(published[_i][0], published[_i][1]);
}
END_TEST

#define DATA "tests/data/models/"

/* The optima are those of HiGHS and SCIP, or worked out where the two differ. */
static const char *const samples[][2] = {
    {DATA "base.mps.gz", "11"},   {DATA "binary_then_fixed.mps", "14"},
    {DATA "bvfx.mps", "11"},      {DATA "bvup.mps", "11"},
    {DATA "dollar.mps", "11"},    {DATA "dupname.lp", "3"},
    {DATA "geqbound.lp", "5"},    {DATA "highs_empty.lp", "34"},
    {DATA "indentall.lp", "18"},  {DATA "indentgen.lp", "24"},
    {DATA "indentsemi.lp", "0"},  {DATA "lhsconst.lp", "3"},
    {DATA "maxnoub.lp", "8"},     {DATA "objname.mps", "11"},
    {DATA "ort_empty.lp", "34"},  {DATA "pulp_empty.lp", "3"},
    {DATA "pulp_third2.lp", "3"}, {DATA "pulp_third2.mps", "3"},
    {DATA "pulp_third3.lp", "5"}, {DATA "pyo_const1.mps", "27"},
    {DATA "pyo_nocon1.lp", "-2"}, {DATA "pyomo65.lp", "9"},
    {DATA "rhsinf.lp", "2"},      {DATA "scip_empty.lp", "34"},
    {DATA "short.lp", "4"},       {DATA "subjectto.lp", "2"},
    {DATA "tr.lp", "2"},          {DATA "tr3.lp", "10"},
    {DATA "tworhs.mps", "11"},
};

START_TEST(files_as_tools_and_people_write_them_reach_their_optima)
{
    check_optimum(samples[_i][0], samples[_i][1]);
}
END_TEST

START_TEST(a_model_is_parsed_from_memory)
{
    const char *texts[] = {mps_files[0].text, lp_files[0].text};
    rbc_catalog *catalog;
    ck_assert_int_eq(rbc_catalog_read(NULL, texts[_i], strlen(texts[_i]), NULL, &catalog, NULL),
                     RBC_OK);
    ck_assert_str_eq(rbc_component_name(catalog, 2), "z");
    rbc_catalog_free(catalog);
}
END_TEST

static void *load_after(void *main_thread)
{
    rbc_catalog *catalog;
    pthread_join(*(pthread_t *)main_thread, NULL);
    _exit(rbc_catalog_load(DATA "bvup.mps", NULL, &catalog, NULL) != RBC_OK ||
          rbc_catalog_load(DATA "maxnoub.lp", NULL, &catalog, NULL) != RBC_OK);
}

START_TEST(models_load_after_the_main_thread_has_exited)
{
    pid_t child = fork();
    if (child == 0) {
        static pthread_t main_thread, other;
        main_thread = pthread_self();
        if (pthread_create(&other, NULL, load_after, &main_thread) != 0)
            _exit(2);
        pthread_exit(NULL);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}
END_TEST

/* Both variables are free, and no row bounds one alone: the rows are the four sides of a tilted
 * box, |a x + b y| <= c and |a y - b x| <= d, which lies within RADIUS of the origin. */
START_TEST(free_integers_reach_the_optimum_that_enumeration_finds)
{
    enum { RADIUS = 40 };
    rbc_random random = {(uint64_t)_i};
    int n[6];
    for (int k = 0; k < 6; k++)
        n[k] = (int)rbc_random_between(&random, k < 4 ? 1 : -9, k == 2 || k == 3 ? RADIUS : 9);
    int a = n[0], b = n[1], c = n[2], d = n[3], best = 0;
    for (int x = -RADIUS; x <= RADIUS; x++)
        for (int y = -RADIUS; y <= RADIUS; y++)
            if (abs(a * x + b * y) <= c && abs(a * y - b * x) <= d && n[4] * x + n[5] * y > best)
                best = n[4] * x + n[5] * y;
    char text[256];
    snprintf(
        text, sizeof text,
        "max\n %d x + %d y\nst\n -%d <= %d x + %d y <= %d\n -%de-1 <= 0.%d y - 0.%d x <= %de-1\n"
        "bounds\n x free\n y free\ngen\n x y\nend",
        n[4], n[5], c, a, b, c, d, a, b, d);
    const char *answer = optimum_of("m.lp", text);
    char *end;
    ck_assert_msg(strtol(answer, &end, 10) == best && *end == ' ', "%s gave %s", text, answer);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("models");
    TCase *cases = tcase_create("models");
    tcase_add_loop_test(cases, an_mps_file_is_solved_in_its_own_terms_or_refused, 0,
                        COUNT(mps_files));
    tcase_add_loop_test(cases, an_lp_file_is_solved_in_its_own_terms_or_refused, 0,
                        COUNT(lp_files));
    tcase_add_test(cases, a_long_lp_file_keeps_its_terms_and_its_line_numbers);
    tcase_add_test(cases, a_model_is_known_by_how_it_starts);
    tcase_add_test(cases, the_bound_of_a_maximum_lies_above_it);
    tcase_add_test(cases, a_shifted_model_takes_no_other_demands);
    tcase_add_loop_test(cases, a_variable_is_an_integer_only_if_some_optimum_has_it_whole, 0,
                        COUNT(slacks));
    tcase_add_loop_test(cases, files_as_tools_and_people_write_them_reach_their_optima, 0,
                        COUNT(samples));
    tcase_add_loop_test(cases, a_model_is_parsed_from_memory, 0, 2);
    tcase_add_test(cases, models_load_after_the_main_thread_has_exited);
    tcase_add_loop_test(cases, free_integers_reach_the_optimum_that_enumeration_finds, 0, 40);
    if (access(MIPLIB, F_OK) == 0) /* ./dev test installs them where there is apt */
        tcase_add_loop_test(cases, miplib_models_reach_their_published_optima, 0, COUNT(published));
    suite_add_tcase(suite, cases);
    return suite;
}
