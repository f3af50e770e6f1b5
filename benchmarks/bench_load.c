/* Time and memory to load catalogues of two sizes, and to stream demands.
 *
 * Each measurement is a process of its own: the least CPU time of several, and the peak memory. */
#include "engine/api/load.h"
#include "engine/rbc.h"
#include "rbc/base/array.h"
#include "rbc/base/random.h"
#include "rbc/base/text.h"
#include "rbc/io/stream/demand_stream.h"
#include "rbc/io/table/table.h"
#include "rbc/io/xlsx/workbook_writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 7, TABLE_RESOURCES = 20, DEMAND_RESOURCES = 5 };

typedef struct {
    double seconds, megabytes;
} usage;

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static int draw(rbc_random *random, int most)
{
    return (int)rbc_random_between(random, 1, most);
}

static void write_table(const char *path, int rows, int resources, bool priced)
{
    FILE *file = create(path);
    rbc_random random = {1};
    fputs(priced ? "name,price" : "name", file);
    for (int i = 0; i < resources; i++)
        fprintf(file, ",r%d", i);
    for (int j = 0; j < rows; j++) {
        fprintf(file, "\nrow-%07d", j);
        if (priced)
            fprintf(file, ",%.2f", draw(&random, 99999) / 100.0);
        for (int i = 0; i < resources; i++) {
            if (!priced)
                fprintf(file, ",%d", draw(&random, 100));
            else if (draw(&random, 2) == 1)
                fprintf(file, ",%.1f", draw(&random, 9999) / 10.0);
            else
                fputc(',', file);
        }
    }
    fclose(file);
}

/* A resource for every ten components, each of which provides five. */
static void write_sparse_instance(const char *path, int components)
{
    FILE *file = create(path);
    rbc_random random = {2};
    fputs("{\"demands\": [{\"needs\": {}}], \"components\": [", file);
    for (int j = 0; j < components; j++) {
        fprintf(file, "%s\n{\"name\": \"c%07d\", \"price\": %d, \"provides\": {", j ? "," : "", j,
                draw(&random, 999));
        for (int k = 0, share = components / 50; k < 5; k++)
            fprintf(file, "%s\"r%05d\": %d", k ? ", " : "", k * share + draw(&random, share),
                    draw(&random, 99));
        fputs("}}", file);
    }
    fputs("]}\n", file);
    fclose(file);
}

typedef struct {
    rbc_table *table;
    size_t row; /* that it is at */
} cursor;

/* The writer asks for the cells in order. */
static rbc_sheet_cell next_cell(const void *context, size_t row, size_t column)
{
    cursor *at = (cursor *)context;
    for (bool found; at->row < row; at->row++)
        rbc_table_next(at->table, &found, NULL);
    const char *text = row == 0 ? at->table->header[column] : at->table->cells[column];
    double number;
    return rbc_double_parse(text, &number) ? (rbc_sheet_cell){NULL, number}
                                           : (rbc_sheet_cell){text, 0};
}

static rbc_status save_as_workbook(const char *input, const char *output, rbc_error *err)
{
    rbc_source *source;
    rbc_table *table, *ahead;
    rbc_status status = rbc_source_open(input, NULL, &source, err);
    if (status != RBC_OK || (status = rbc_table_open(source, (rbc_headings){0}, &table, err)) ||
        (status = rbc_table_twin(table, &ahead, err)))
        return status;
    rbc_sheet_table sheet = {"S", 1, table->columns, next_cell, &(cursor){table, 0}};
    for (bool found; rbc_table_next(ahead, &found, err) == RBC_OK && found;)
        sheet.rows++;
    rbc_text bytes = {0};
    status = rbc_workbook_write(&sheet, 1, &bytes, err);
    FILE *file = create(output);
    fwrite(bytes.bytes, 1, bytes.length, file);
    fclose(file);
    return status;
}

/* Converts them if there is an `output`. The process ends after it, so nothing is freed. */
static rbc_status read_files(const char *input, const char *demands, const char *output,
                             rbc_error *err)
{
    if (output && strstr(output, ".xlsx"))
        return save_as_workbook(input, output, err);
    rbc_catalog *catalog;
    rbc_demand_stream *stream;
    rbc_demand *demand;
    rbc_status status = rbc_input_load(input, NULL, &catalog, err);
    if (status == RBC_OK)
        status = rbc_demand_stream_open(catalog, demands, NULL, &stream, err);
    if (status == RBC_OK && output)
        return rbc_catalog_write(catalog, stream, output, NULL, err);
    if (status == RBC_OK)
        status = rbc_demand_create(catalog, &demand, err);
    for (bool found = true; status == RBC_OK && found;)
        status = rbc_demand_stream_next(stream, demand, &found, err);
    return status;
}

static usage run_apart(const char *input, const char *demands, const char *output)
{
    pid_t child = fork();
    if (child == 0) {
        rbc_error err;
        bool failed = read_files(input, demands, output, &err) != RBC_OK;
        if (failed)
            fprintf(stderr, "%s\n", err.message);
        _exit(failed);
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0 || status != 0)
        exit(EXIT_FAILURE);
    struct timeval total;
    timeradd(&used.ru_utime, &used.ru_stime, &total);
    return (usage){(double)total.tv_sec + (double)total.tv_usec / 1e6,
                   (double)used.ru_maxrss / 1024};
}

static usage measure(const char *input, const char *demands)
{
    usage least = run_apart(input, demands, NULL);
    for (int run = 1; run < RUNS; run++) {
        usage used = run_apart(input, demands, NULL);
        if (used.seconds < least.seconds)
            least = used;
    }
    return least;
}

static void compare_catalogues(void)
{
    static const char *const files[] = {"c.csv", "c.json", "c.mps", "c.lp", "c.xlsx"};
    int count = RBC_COUNT(files) - (rbc_workbook_check_support(NULL) != RBC_OK);
    usage used[2][RBC_COUNT(files)];
    for (int size = 0; size < 2; size++) {
        int components = size ? 100000 : 10000;
        write_table("c.csv", components, TABLE_RESOURCES, true);
        write_sparse_instance("c.json", components);
        for (int k = 0; k < count; k++) {
            if (k >= 2)
                run_apart(strstr(files[k], ".xlsx") ? "c.csv" : "c.json", NULL, files[k]);
            used[size][k] = measure(files[k], NULL);
        }
    }
    puts("Catalogue   10,000 components    100,000 components    time   memory (at most 12)");
    for (int k = 0; k < count; k++) {
        usage small = used[0][k], large = used[1][k];
        printf("%-9s %7.1f ms %6.1f MB  %8.1f ms %6.1f MB  %5.1fx  %5.1fx\n", files[k] + 2,
               1e3 * small.seconds, small.megabytes, 1e3 * large.seconds, large.megabytes,
               large.seconds / small.seconds, large.megabytes / small.megabytes);
        unlink(files[k]);
    }
}

static void compare_demands(void)
{
    static const char *const files[] = {"d.csv", "d.json"};
    usage used[2][2];
    write_table("c.csv", 5, DEMAND_RESOURCES, true);
    for (int size = 0; size < 2; size++) {
        write_table("d.csv", size ? 1000000 : 1000, DEMAND_RESOURCES, false);
        run_apart("c.csv", "d.csv", "d.json");
        for (int k = 0; k < 2; k++)
            used[size][k] = measure("c.csv", files[k]);
    }
    puts("\nDemands       1,000   1,000,000   time per demand");
    for (int k = 0; k < 2; k++) {
        printf("%-9s %6.1f MB   %6.1f MB   %6.3f us\n", files[k] + 2, used[0][k].megabytes,
               used[1][k].megabytes, used[1][k].seconds);
        unlink(files[k]);
    }
    unlink("c.csv");
}

int main(void)
{
    char folder[] = "/tmp/rbc-load-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    compare_catalogues();
    compare_demands();
    return rmdir(folder) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
