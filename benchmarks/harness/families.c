#include "benchmarks/harness/families.h"

#include "benchmarks/harness/support.h"
#include "rbc/base/random.h"

#include <math.h>
#include <stdbool.h>
#include <sys/stat.h>

enum { DEMANDS = 200, MOST_RESOURCES = 100 };

/* Both functions fill in zeroed amounts. The first returns the price. */
typedef struct {
    const char *name;
    int components, resources;
    int64_t (*component)(rbc_random *random, int j, int64_t *amounts);
    void (*demand)(rbc_random *random, int64_t *amounts);
} family;

static int64_t around(rbc_random *random, double middle, double factor)
{
    return llround(middle * pow(factor, 2 * rbc_random_unit(random) - 1));
}

enum { NUTRIENTS = 9 };

static int64_t food(rbc_random *random, int j, int64_t *amounts)
{
    (void)j;
    for (int i = 0; i < NUTRIENTS; i++)
        if (rbc_random_unit(random) < 0.75)
            amounts[i] = around(random, 100, 15);
    return around(random, 200, 4);
}

static void diet(rbc_random *random, int64_t *amounts)
{
    double days = (double)around(random, 20, 8);
    for (int i = 0; i < NUTRIENTS; i++)
        amounts[i] = around(random, 400 * days, 2);
}

enum { CPU, MEMORY, DISK, NETWORK, GPU, MACHINE_RESOURCES };

/* Series of eight sizes, each double the last, at prices that nearly follow the hardware. */
static int64_t machine(rbc_random *random, int j, int64_t *amounts)
{
    rbc_random series = {(uint64_t)(j / 8)};
    amounts[CPU] = 1 << j % 8;
    amounts[MEMORY] = amounts[CPU] << rbc_random_between(&series, 1, 4);
    amounts[DISK] = rbc_random_unit(&series) < 0.4 ? amounts[CPU] * around(&series, 80, 4) : 0;
    amounts[NETWORK] = amounts[CPU] * around(&series, 4, 3) + 5;
    amounts[GPU] = rbc_random_unit(&series) < 0.15 ? amounts[CPU] / 8 : 0;
    int64_t worth = 300 * amounts[CPU] + 45 * amounts[MEMORY] + 2 * amounts[DISK] +
                    10 * amounts[NETWORK] + 6000 * amounts[GPU];
    return around(random, (double)around(&series, (double)worth, 1.2), 1.02);
}

static void cluster(rbc_random *random, int64_t *amounts)
{
    double cores = (double)around(random, 300, 10);
    const double per_core[MACHINE_RESOURCES] = {1, 5, 30, 4, 0.02};
    for (int i = 0; i < MACHINE_RESOURCES; i++)
        if (i <= MEMORY || rbc_random_unit(random) < 0.5)
            amounts[i] = around(random, cores * per_core[i], 2);
}

enum { ORES = 4, GOODS = 24, POWER = GOODS };

/* Two recipes for each good, from goods that come before it. The last two make power. */
static int64_t recipe(rbc_random *random, int j, int64_t *amounts)
{
    int good = j / 2;
    if (good == POWER) {
        amounts[POWER] = around(random, 300, 2);
        amounts[j % 2] = -around(random, 15, 2);
        return around(random, 150, 2);
    }
    for (int inputs = good < ORES ? 0 : 2; inputs > 0; inputs--)
        amounts[rbc_random_between(random, 0, good - 1)] = -around(random, 15, 3);
    amounts[good] = around(random, good < ORES ? 90 : 25, 2);
    amounts[POWER] = -around(random, 10, 3);
    return around(random, 50, 3);
}

static void production(rbc_random *random, int64_t *amounts)
{
    for (int goods = 0; goods < 2; goods++)
        amounts[rbc_random_between(random, ORES, GOODS - 1)] = around(random, 60, 5);
}

enum { CARDS = 6, PLACES = CARDS };

/* One way to fill a rack with cards, within its slots and its power. */
static int64_t filled_rack(rbc_random *random, int j, int64_t *amounts)
{
    const int64_t draw[CARDS] = {15, 35, 45, 70, 95, 140};
    int64_t size = 1 + j % 4, power = 110 * size, slots = 2 + 3 * size;
    for (int tries = 0; tries < 30 && slots > 0; tries++) {
        int64_t card = rbc_random_between(random, 0, CARDS - 1);
        if (draw[card] <= power) {
            amounts[card]++;
            power -= draw[card];
            slots--;
        }
    }
    amounts[PLACES] = -1;
    return 30 + 95 * size;
}

static void cards(rbc_random *random, int64_t *amounts)
{
    for (int i = 0; i < CARDS; i++) {
        amounts[i] = around(random, 15, 5);
        amounts[PLACES] -= amounts[i] * (i + 1) / 12 + 1;
    }
}

static int64_t subset(rbc_random *random, int j, int64_t *amounts)
{
    amounts[j % MOST_RESOURCES] = 1;
    for (int64_t more = rbc_random_between(random, 1, 6); more > 0; more--)
        amounts[rbc_random_between(random, 0, MOST_RESOURCES - 1)] = 1;
    return rbc_random_between(random, 1, 100);
}

static void coverage(rbc_random *random, int64_t *amounts)
{
    for (int i = 0; i < MOST_RESOURCES; i++)
        amounts[i] = rbc_random_between(random, 0, 2);
}

static const family families[] = {
    {"cloud", 400, MACHINE_RESOURCES, machine, cluster},
    {"cover", 500, MOST_RESOURCES, subset, coverage},
    {"diet", 60, NUTRIENTS, food, diet},
    {"factory", 2 * (GOODS + 1), GOODS + 1, recipe, production},
    {"racks", 120, CARDS + 1, filled_rack, cards},
};

static void write_table(const char *path, const family *f, bool catalog, rbc_random *random)
{
    FILE *file = open_file(path, "w");
    fputs(catalog ? "name,price" : "name", file);
    for (int i = 0; i < f->resources; i++)
        fprintf(file, ",r%d", i + 1);
    for (int row = 0; row < (catalog ? f->components : DEMANDS); row++) {
        int64_t amounts[MOST_RESOURCES] = {0};
        fprintf(file, "\n%c%d", catalog ? 'c' : 'd', row + 1);
        if (catalog)
            fprintf(file, ",%lld", (long long)f->component(random, row, amounts));
        else
            f->demand(random, amounts);
        for (int i = 0; i < f->resources; i++)
            fprintf(file, ",%lld", (long long)amounts[i]);
    }
    fputc('\n', file);
    close_file(file);
}

static const char *make_folder(const char *path)
{
    if (mkdir(path, 0700) != 0)
        die("cannot make the folder %s", path);
    return path;
}

void write_families(const char *folder, uint64_t seed)
{
    make_folder(folder);
    for (size_t k = 0; k < sizeof families / sizeof *families; k++) {
        const char *own = make_folder(format_text("%s/%s", folder, families[k].name));
        rbc_random random = {seed * 1000 + k};
        write_table(format_text("%s/catalog.csv", own), &families[k], true, &random);
        write_table(format_text("%s/demands.csv", own), &families[k], false, &random);
    }
}
