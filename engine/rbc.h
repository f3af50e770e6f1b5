/* librbc: the cheapest choice of components that provides what a demand needs.
 *
 * Numbers go in as text, such as "0.1" or "45/7", and are exact throughout. Input is copied. A
 * function that fails leaves a message in `err`, which may be NULL, and sets `*out` to NULL. Every
 * function that frees or closes accepts NULL. The library never prints or exits.
 *
 * Threads may share a catalogue, which must outlive everything made from it, and a library, a
 * report or a ranker. Any other handle is for one thread at a time.
 *
 * A getter that takes `k` gives the k-th of a list, from 0, and false or NULL past its end. */
#ifndef RBC_H
#define RBC_H

#include "rbc/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RBC_API __attribute__((visibility("default")))

typedef struct rbc_catalog rbc_catalog;
typedef struct rbc_demand rbc_demand;
typedef struct rbc_demand_stream rbc_demand_stream;
typedef struct rbc_solver rbc_solver;
typedef struct rbc_result rbc_result;
typedef struct rbc_library rbc_library;
typedef struct rbc_builder rbc_builder;
typedef struct rbc_options rbc_options;
typedef struct rbc_report rbc_report;
typedef struct rbc_label_ranker rbc_label_ranker;

/** An exact number, as a decimal if it has one and else as a fraction, and a double close to it. */
typedef struct {
    char text[176];
    double value;
} rbc_value;

/** How far a call has come. Later versions may add fields at the end. */
typedef struct {
    double seconds;    /**< since it began */
    double cost;       /**< of the best configuration so far; NaN if none is known */
    double bound;      /**< none is cheaper; NaN if none is known */
    const char *stage; /**< in work of many steps, a line for people; else NULL */
    int64_t done, all; /**< steps of that stage; `all` is 0 if it is not known */
} rbc_progress;

/** Such as "0.1.0". */
RBC_API const char *rbc_version(void);

/* Reports: tables with named columns. Later versions may add columns at the end. */

typedef enum {
    RBC_REPORT_TEXT,
    RBC_REPORT_INTEGER,
    RBC_REPORT_REAL,
    RBC_REPORT_EXACT,  /**< a number whose text is as in rbc_value */
    RBC_REPORT_BOOLEAN /**< "true" and 1, or "false" and 0 */
} rbc_report_type;

RBC_API size_t rbc_report_rows(const rbc_report *report);
/** The name of column `k`. `type` may be NULL. */
RBC_API const char *rbc_report_column(const rbc_report *report, size_t k, rbc_report_type *type);
/** NULL if the cell is empty or missing, or its column is of reals. */
RBC_API const char *rbc_report_text(const rbc_report *report, size_t row, const char *column);
/** NaN if the cell is empty or missing, or its column is of text. */
RBC_API double rbc_report_number(const rbc_report *report, size_t row, const char *column);
/** Writes it as its command prints it. `format` is "text", "csv", "json" or "html". */
RBC_API rbc_status rbc_report_write(const rbc_report *report, const char *format, FILE *stream,
                                    rbc_error *err);
RBC_API void rbc_report_free(rbc_report *report);

/* Options. Each function names the topic of its options, and takes NULL for the defaults. */

/** Lists the options of the topic "read", "write", "build", "refresh", "curve" or "rank", or with
 *  "solve" those of rbc_solver_set(). The columns are name, kind, value (as in "SECONDS" or
 *  "rbf|linear"), default, min, max, repeats and help. The kinds are switch, choice, integer, real,
 *  integers, reals, choices, money, text, file, resource, pattern, count (NAME=N) and price
 * (NAME=P). */
RBC_API rbc_status rbc_options_list(const char *topic, rbc_report **out, rbc_error *err);

RBC_API rbc_status rbc_options_new(const char *topic, rbc_options **out, rbc_error *err);
RBC_API void rbc_options_free(rbc_options *options);

/** Takes the command line's names and values. An option that repeats gains a value, and any other
 *  is replaced. NULL restores the default. After a failure the option is as it was. */
RBC_API rbc_status rbc_options_set(rbc_options *options, const char *option, const char *value,
                                   rbc_error *err);

/** `note` hears of skipped columns and the like, on any thread but on one at a time. */
RBC_API void rbc_options_on_note(rbc_options *options,
                                 void (*note)(void *context, const char *note), void *context);

/** `stop` is called on the caller's thread as long work begins, and then about every 10 ms. Once it
 *  returns true, the call soon ends with RBC_STOPPED. Reading does not call it. */
RBC_API void rbc_options_on_progress(rbc_options *options,
                                     bool (*stop)(void *context, const rbc_progress *progress),
                                     void *context);

typedef enum {
    RBC_TYPE_TEXT,   /**< read as it would be in a file */
    RBC_TYPE_DOUBLE, /**< a number as C prints it, which may be a rounded fraction */
    RBC_TYPE_EXACT   /**< a number as in rbc_value */
} rbc_cell_type;

/** A table in memory. Row 0 is the header. */
typedef struct {
    size_t rows, columns;
    size_t
        index_columns; /**< the last ones; they count only if a resource or an option names them */
    /** The cell's UTF-8, which need only last until the next call; NULL or "" if it is empty. */
    const char *(*cell)(void *context, size_t row, size_t column, rbc_cell_type *type);
    void *context;
} rbc_memory_table;

/** Copies a table into options for "read". There `name` then stands for it wherever a path may, as
 *  in rbc_catalog_load() or as the value of "limits" or "amounts". */
RBC_API rbc_status rbc_options_add_table(rbc_options *options, const char *name,
                                         const rbc_memory_table *table, rbc_error *err);

/** A ranker of your own. `remaining` has what is still needed of each resource, and is negative for
 *  a surplus. It writes the numbers of the components that are worth adding to `order`, best first,
 *  and returns how many; there is room for all. It only advises, and may be called on any thread.
 */
typedef size_t rbc_rank_function(void *context, const double *remaining, size_t *order);

/** For "curve", which then needs no library. NULL removes it. */
RBC_API void rbc_options_set_ranker(rbc_options *options, rbc_rank_function *rank, void *context);

/* Catalogues */

/** Reads a table, workbook, JSON, MPS or LP file, with options for "read". The path "-" is standard
 *  input. Unless `bytes` is NULL they are read in place of the file, and `path`, which may then be
 *  NULL, only names them in messages and by its extension. */
RBC_API rbc_status rbc_catalog_read(const char *path, const void *bytes, size_t size,
                                    const rbc_options *options, rbc_catalog **out, rbc_error *err);
/** Short for that without `bytes`. */
RBC_API rbc_status rbc_catalog_load(const char *path, const rbc_options *options, rbc_catalog **out,
                                    rbc_error *err);
/** Makes a second catalogue, in whose units the items of a table must fit. Each item is a resource
 *  of it. The table is read as by rbc_catalog_read(). Either may be freed first. */
RBC_API rbc_status rbc_catalog_read_items(const rbc_catalog *catalog, const char *path,
                                          const void *bytes, size_t size,
                                          const rbc_options *options, rbc_catalog **out,
                                          rbc_error *err);
RBC_API void rbc_catalog_free(rbc_catalog *catalog);

/** Components and resources are numbered from 0. A number out of range has the name NULL. */
RBC_API size_t rbc_component_count(const rbc_catalog *catalog);
RBC_API size_t rbc_resource_count(const rbc_catalog *catalog);
RBC_API const char *rbc_component_name(const rbc_catalog *catalog, size_t component);
RBC_API const char *rbc_resource_name(const rbc_catalog *catalog, size_t resource);

/** Forgives letter case and the like where that leaves one match. An error suggests a name. */
RBC_API rbc_status rbc_component_find(const rbc_catalog *catalog, const char *name, size_t *out,
                                      rbc_error *err);
RBC_API rbc_status rbc_resource_find(const rbc_catalog *catalog, const char *name, size_t *out,
                                     rbc_error *err);
RBC_API bool rbc_resource_is_item(const rbc_catalog *catalog, size_t resource);
/** Its amounts are in % and not known to add up, so only a ratio may ask for it. */
RBC_API bool rbc_resource_is_percentage(const rbc_catalog *catalog, size_t resource);

/** `term` is "price", "setup", "min", "max", "pack", "min_order", "own", "divisible" (1 or 0), or
 *  "min_share" or "max_share" (from 0 to 1). False if there is no such term or component, and for
 *  the "max" of one that has none. */
RBC_API bool rbc_component_term(const rbc_catalog *catalog, size_t component, const char *term,
                                rbc_value *out);
/** The amounts that are not 0, by rising resource. What is consumed is negative. */
RBC_API bool rbc_component_amount(const rbc_catalog *catalog, size_t component, size_t k,
                                  size_t *resource, rbc_value *amount);
/** `rule` is "requires" or "excludes". An exclusion shows on both of its components. */
RBC_API bool rbc_component_link(const rbc_catalog *catalog, size_t component, const char *rule,
                                size_t k, size_t *other);
RBC_API bool rbc_component_break(const rbc_catalog *catalog, size_t component, size_t k,
                                 int64_t *from, rbc_value *price);
/** The cell, perhaps "", in text column `k`, which is neither a resource nor a term. */
RBC_API const char *rbc_component_text(const rbc_catalog *catalog, size_t component, size_t k,
                                       const char **heading);

/** Writes what `rbc convert` does, in the format that `path` ends in: .json, .csv, .mps or .lp.
 *  `demands` may be NULL. The options are for "write". */
RBC_API rbc_status rbc_catalog_write(const rbc_catalog *catalog, rbc_demand_stream *demands,
                                     const char *path, const rbc_options *options, rbc_error *err);

/** Takes a catalogue to bytes and back whole, with its items, text columns, limits and demands. The
 *  bytes are for passing between processes: another version of rbc may refuse them. */
RBC_API rbc_status rbc_catalog_serialize(const rbc_catalog *catalog, FILE *stream, rbc_error *err);
RBC_API rbc_status rbc_catalog_deserialize(const void *bytes, size_t size, rbc_catalog **out,
                                           rbc_error *err);

/* Building a catalogue in code */

RBC_API rbc_status rbc_builder_new(rbc_builder **out, rbc_error *err);
RBC_API void rbc_builder_free(rbc_builder *builder);

/** Adds a component. The next four functions describe the one that was added last. */
RBC_API rbc_status rbc_builder_add(rbc_builder *builder, const char *name, const char *price,
                                   rbc_error *err);
/** Negative if consumed. Amounts add up. Resources are numbered as they first appear. */
RBC_API rbc_status rbc_builder_add_amount(rbc_builder *builder, const char *resource,
                                          const char *amount, rbc_error *err);
RBC_API rbc_status rbc_builder_add_break(rbc_builder *builder, int64_t from, const char *price,
                                         rbc_error *err);
RBC_API rbc_status rbc_builder_add_text(rbc_builder *builder, const char *heading, const char *text,
                                        rbc_error *err);
/** Sets a term of rbc_component_term(). Or with "requires" or "excludes" it adds a link to the
 *  component of that name, which may come later. A share is a "min" or "max" like "20%".
 *  "divisible" is "true" or "false", and comes before any fraction of a unit. */
RBC_API rbc_status rbc_builder_set(rbc_builder *builder, const char *term, const char *value,
                                   rbc_error *err);

/** Afterwards the builder can only be freed, whether this failed or not. */
RBC_API rbc_status rbc_catalog_build(rbc_builder *builder, rbc_catalog **out, rbc_error *err);

/* Demands */

/** Makes a demand for 0 of every resource. */
RBC_API rbc_status rbc_demand_new(const rbc_catalog *catalog, rbc_demand **out, rbc_error *err);
RBC_API void rbc_demand_free(rbc_demand *demand);
/** The amount is read as by --need, so it may have a unit. A negative one is a free supply.
 *  Here and in the next, `resource` may be a ratio such as "protein/kg". NULL removes it. */
RBC_API rbc_status rbc_demand_set(rbc_demand *demand, const char *resource, const char *amount,
                                  rbc_error *err);
/** Sets an upper limit on the net amount; NULL removes it. For an exact amount, set both. */
RBC_API rbc_status rbc_demand_set_at_most(rbc_demand *demand, const char *resource,
                                          const char *amount, rbc_error *err);
RBC_API const char *rbc_demand_name(const rbc_demand *demand);
RBC_API rbc_status rbc_demand_set_name(rbc_demand *demand, const char *name, rbc_error *err);

/** With no upper limit, `at_most` is "" and infinity. False if there is no such resource. */
RBC_API bool rbc_demand_range(const rbc_demand *demand, size_t resource, rbc_value *at_least,
                              rbc_value *at_most);

/** Opens demands to be read one at a time, from a file or memory as in rbc_catalog_read(). Each
 * starts from the option "limits", and "need" has the last word. With neither `path` nor `bytes`,
 * they are those that came with the catalogue, or else the one that those options make. */
RBC_API rbc_status rbc_demands_read(const rbc_catalog *catalog, const char *path, const void *bytes,
                                    size_t size, const rbc_options *options,
                                    rbc_demand_stream **out, rbc_error *err);
/** Short for that without `bytes`. */
RBC_API rbc_status rbc_demands_open(const rbc_catalog *catalog, const char *path,
                                    const rbc_options *options, rbc_demand_stream **out,
                                    rbc_error *err);
/** A stream of these demands, of which one without a name gets its position, from "1". They and the
 *  array are not copied, and must outlive the stream. */
RBC_API rbc_status rbc_demands_list(const rbc_catalog *catalog, const rbc_demand *const *demands,
                                    size_t count, rbc_demand_stream **out, rbc_error *err);
/** Refills `demand`, which must be for the same catalogue. `*found` is false at the end. */
RBC_API rbc_status rbc_demands_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                                    rbc_error *err);
RBC_API void rbc_demands_close(rbc_demand_stream *stream);

/* Solving */

/** A solver learns from each demand, so keep it for the next. */
RBC_API rbc_status rbc_solver_new(const rbc_catalog *catalog, rbc_solver **out, rbc_error *err);
RBC_API void rbc_solver_free(rbc_solver *solver);

/** Sets an option by the name and value that `rbc solve` takes: "time-limit" to "2", "max" to
 *  "psu=1", "verify" to "true". "reason" set to "true" explains infeasible demands, and "have" is
 * that of `rbc check`. A NULL value restores the default. After a failure the option is as it was.
 */
RBC_API rbc_status rbc_solver_set(rbc_solver *solver, const char *option, const char *value,
                                  rbc_error *err);

/** `stop` is called every few milliseconds of a long solve, and may be NULL. Once it returns true,
 *  the solve ends as it would at its time limit. */
RBC_API void rbc_solver_on_progress(rbc_solver *solver,
                                    bool (*stop)(void *context, const rbc_progress *progress),
                                    void *context);

/** `note` hears of an option that has no effect, and the like. */
RBC_API void rbc_solver_on_note(rbc_solver *solver, void (*note)(void *context, const char *note),
                                void *context);

/** What the options add to each of its results, by JSON key: "rank", "amount", "glpk", "running",
 *  "loads" or "stats"; or "given", with the option "have". */
RBC_API const char *rbc_solver_extra(const rbc_solver *solver, size_t k);

/** Adds a rule that only code can express, for the methods "cblr" and "deepening". `reject` sees a
 *  count per component of each otherwise valid configuration, and returns true to rule it out. It
 *  must always answer the same for the same counts. NULL removes the rule. */
RBC_API void rbc_solver_set_reject(rbc_solver *solver,
                                   bool (*reject)(void *context, const int64_t *counts),
                                   void *context);

/** Gives the search this ranking in the place of a library's. NULL removes it. */
RBC_API void rbc_solver_set_ranker(rbc_solver *solver, rbc_rank_function *rank, void *context);

/** Finds the cheapest configuration that meets the demand. The caller frees `*out`. */
RBC_API rbc_status rbc_solve(rbc_solver *solver, const rbc_demand *demand, rbc_result **out,
                             rbc_error *err);

/** Solves the rest of a stream on so many threads, or with 0 on one for each core. Each thread has
 *  the solver's options, library and reject callback. `take` gets the answers in the stream's
 *  order, on any thread but on one at a time, and must free both `demand` and `result`. The
 *  solver's `stop` is called as that of rbc_options_on_progress() is. If either callback returns
 *  true, the call ends with RBC_STOPPED. After `stop`, solves that had begun still give their
 *  answers, and the others are skipped, so tell those by their demands and not by counting. A bad
 *  demand ends the call after the answers before that one. */
RBC_API rbc_status rbc_solve_many(rbc_solver *solver, rbc_demand_stream *demands, int threads,
                                  bool (*take)(void *context, rbc_demand *demand,
                                               rbc_result *result),
                                  void *context, rbc_error *err);

/** Judges a given count per component under the solver's options, without searching. The outcome is
 *  RBC_FEASIBLE, or RBC_INFEASIBLE with faults. Both have counts and a cost. */
RBC_API rbc_status rbc_check(rbc_solver *solver, const rbc_demand *demand, const int64_t *counts,
                             rbc_result **out, rbc_error *err);

/* Case libraries */

/** Loads a library file for one catalogue. A note says if the catalogue has been edited since.
 *  With `learn`, a missing file is created, and solvers add each demand that they answer. */
RBC_API rbc_status rbc_library_open(const rbc_catalog *catalog, const char *path, bool learn,
                                    const rbc_options *options, rbc_library **out, rbc_error *err);
/** Writes what has been learnt. Solving does so about once a second too, but reports no failure. At
 *  20 demands, and as they double up to 160, this also trains `exact`, for some seconds.
 *  The options' `stop` can end the training; what was learnt is saved even so. */
RBC_API rbc_status rbc_library_save(rbc_library *library, const rbc_options *options,
                                    rbc_error *err);
/** Does not save. First free the solvers that use the library. */
RBC_API void rbc_library_free(rbc_library *library);

/** Lets the library advise the solver, which must be for the same catalogue. NULL ends that. */
RBC_API rbc_status rbc_solver_set_library(rbc_solver *solver, rbc_library *library, rbc_error *err);

/** What the solver's library says of a demand, under the options "neighbours", "distance" and
 *  "aggregate". The columns are neighbour, field, name and value. Neighbour 0 is the prediction:
 *  its rows have the field "ranking", a component, best first, and any count that the cases
 *  suggest. Each of the others has a "distance", a "weight", rows for the "remaining" demand and
 *  its own "ranking" with positions, and perhaps the "cost" and "counts" that completed it. */
RBC_API rbc_status rbc_library_query(rbc_solver *solver, const rbc_demand *demand, rbc_report **out,
                                     rbc_error *err);

/* Library files. These do what the commands `rbc library ...` do. A report has one row, with the
 * command's JSON keys as columns. `out` may be NULL. */

/** Creates the library or adds to it, with options for "build". `demands` may be NULL if "sample"
 *  is set. If it is stopped while it studies, it keeps what it has, says so in a note and
 *  succeeds. */
RBC_API rbc_status rbc_library_file_build(const char *path, const rbc_catalog *catalog,
                                          rbc_demand_stream *demands, const rbc_options *options,
                                          rbc_report **out, rbc_error *err);
/** With options for "refresh". If it is stopped, the file is as it was. */
RBC_API rbc_status rbc_library_file_refresh(const char *path, const rbc_catalog *catalog,
                                            const rbc_options *options, rbc_report **out,
                                            rbc_error *err);
/** Creates the library or adds to it from a table like those of rbc_library_file_export(), which is
 *  read as by rbc_catalog_read(). After a failure the file is as it was. */
RBC_API rbc_status rbc_library_file_import(const char *path, const rbc_catalog *catalog,
                                           const char *table, const void *bytes, size_t size,
                                           const rbc_options *options, rbc_report **out,
                                           rbc_error *err);
/** Keeps `size` cases. Here and in the next, options of any topic give only their callbacks. */
RBC_API rbc_status rbc_library_file_prune(const char *path, const rbc_catalog *catalog, size_t size,
                                          const rbc_options *options, rbc_report **out,
                                          rbc_error *err);
/** `catalog` may be NULL, and then there is no column "stale". */
RBC_API rbc_status rbc_library_file_info(const char *path, const rbc_catalog *catalog,
                                         const rbc_options *options, rbc_report **out,
                                         rbc_error *err);
/** `path` is a new file, or one of the inputs. */
RBC_API rbc_status rbc_library_file_merge(const char *path, const char *const *inputs, size_t count,
                                          rbc_report **out, rbc_error *err);
RBC_API rbc_status rbc_library_file_export(const char *path, FILE *csv, rbc_error *err);

/* Curves */

/** Measures what `rbc curve` does, with options for "curve". `scores` has that command's JSON keys
 *  as columns, and "refuted"; `attempts` has those of --per-demand. The plot's title starts with
 *  `name`, and a failed write of it shows in ferror(). Any of the last five may be NULL. */
RBC_API rbc_status rbc_curve_measure(const rbc_catalog *catalog, rbc_demand_stream *demands,
                                     const rbc_options *options, const char *name, FILE *svg,
                                     rbc_report **scores, rbc_report **attempts, rbc_error *err);

/* Label ranking. Matrices are stored by row. */

/** Trains with options for "rank", and tunes the settings that they leave open. `features` is
 *  `rows` by `columns`, and `positions` is `rows` by `labels`. A lower position is better, and
 *  equal ones are a tie. In both, NaN is unknown. */
RBC_API rbc_status rbc_label_ranker_fit(const double *features, const double *positions,
                                        size_t rows, size_t columns, size_t labels,
                                        const rbc_options *options, rbc_label_ranker **out,
                                        rbc_error *err);
/** Fills in `positions`, from 1; tied labels share the best of theirs. `columns` and `labels` must
 *  be those of the training. Here and in the next, options give only their callbacks. */
RBC_API rbc_status rbc_label_ranker_predict(const rbc_label_ranker *ranker, const double *features,
                                            double *positions, size_t rows, size_t columns,
                                            size_t labels, const rbc_options *options,
                                            rbc_error *err);
/** The mean of Kendall's tau between the predictions and `positions`; NaN if those order
 *  nothing. */
RBC_API rbc_status rbc_label_ranker_score(const rbc_label_ranker *ranker, const double *features,
                                          const double *positions, size_t rows, size_t columns,
                                          size_t labels, const rbc_options *options,
                                          double *kendall, rbc_error *err);
/** The name of an option that tuning chose, and its value. With those set too, the same data trains
 *  the same ranker. */
RBC_API const char *rbc_label_ranker_tuned(const rbc_label_ranker *ranker, size_t k,
                                           const char **value);
RBC_API void rbc_label_ranker_free(rbc_label_ranker *ranker);

/* Results */

RBC_API void rbc_result_free(rbc_result *result);
RBC_API rbc_outcome rbc_result_outcome(const rbc_result *result);
/** For a divisible component, these two round its amount up. */
RBC_API int64_t rbc_result_count(const rbc_result *result, size_t component);
/** The counts that are not 0, by rising component. */
RBC_API bool rbc_result_use(const rbc_result *result, size_t k, size_t *component, int64_t *count);

/** Sets `*amount`, unless that is NULL, for a component of either kind. For a divisible one in use,
 *  it also returns the exact amount, such as "3/2"; else NULL. */
RBC_API const char *rbc_result_quantity(const rbc_result *result, size_t component, double *amount);
/** Likewise the cost, which may be too long for an rbc_value; NULL if nothing is divisible. */
RBC_API const char *rbc_result_exact_cost(const rbc_result *result);

/** For each component in use that may idle, the sum of its units' levels: exact as the text that is
 *  returned, such as "3/2", and roughly in `*level`. */
RBC_API const char *rbc_result_running(const rbc_result *result, size_t k, size_t *component,
                                       double *level);

/** A load is so many units of a component that each hold the same items. */
RBC_API bool rbc_result_load(const rbc_result *result, size_t k, size_t *component, int64_t *units);
RBC_API bool rbc_result_load_item(const rbc_result *result, size_t load, size_t k, size_t *resource,
                                  int64_t *count);

/** The amount of each resource to minimize or maximize, in their order; with "allow-short", what
 *  is missing of each need; and with "from", the units to add, or minus those to remove. */
RBC_API bool rbc_result_objective(const rbc_result *result, size_t k, size_t *resource,
                                  rbc_value *amount);
RBC_API bool rbc_result_shortfall(const rbc_result *result, size_t k, size_t *resource,
                                  rbc_value *missing);
RBC_API bool rbc_result_change(const rbc_result *result, size_t k, size_t *component,
                               rbc_value *units);

/** These return false, and leave `*out` alone, if the result has no such number. No configuration
 *  is cheaper than the bound. The amount is that of the first resource to minimize or maximize. */
RBC_API bool rbc_result_cost(const rbc_result *result, rbc_value *out);
RBC_API bool rbc_result_bound(const rbc_result *result, rbc_value *out);
RBC_API bool rbc_result_amount(const rbc_result *result, rbc_value *out);
/** The cost below which GLPK found nothing, if "verify" did not finish. */
RBC_API bool rbc_result_glpk_bound(const rbc_result *result, rbc_value *out);

/** With the option "have": that configuration as rbc_check() judges it, which belongs to the
 * result, and how much cheaper the result is. */
RBC_API const rbc_result *rbc_result_given(const rbc_result *result);
RBC_API bool rbc_result_saving(const rbc_result *result, rbc_value *out);

RBC_API double rbc_result_seconds(const rbc_result *result);
RBC_API int64_t rbc_result_steps(const rbc_result *result);
RBC_API rbc_verdict rbc_result_verdict(const rbc_result *result);
/** Whether a limit ended the ranks of "top" at this one, so that there may be more. */
RBC_API bool rbc_result_is_cut_short(const rbc_result *result);

/** With the option "stats", the name and value of a statistic. The names are the JSON keys of
 *  --stats: "nodes", "seconds.presolve", and "searches.dual-cache", which is 1 if that ran. */
RBC_API const char *rbc_result_statistic(const rbc_result *result, size_t k, double *value);

/** The next three return NULL if there is none. What they return belongs to the result. */
RBC_API const char *rbc_result_reason(const rbc_result *result);
RBC_API const char *rbc_result_fault(const rbc_result *result, size_t index);
RBC_API const rbc_result *rbc_result_next(const rbc_result *result); /**< the next rank of "top" */

/** With the option "reason", the conditions of an infeasible demand that cannot all hold. It is
 *  NULL if there are none, or if items are the cause. It belongs to the result. The columns are:
 *  - kind: need, at_most, ratio, share, min, max, pack, min_order, requires, excludes, exclude,
 * budget, max-count or max-kinds
 *  - subject: the resource, component or pattern, if any
 *  - other: the component that is required or excluded, or the second resource of a ratio
 *  - essential: whether it is proved that the other conditions can hold without this one
 *  - nearest: a value of this need, limit or budget with which they all can, if one is known
 *  - suffices: whether the whole demand can be met with that value */
RBC_API const rbc_report *rbc_result_conflict(const rbc_result *result);

/** With the option "sensitivity" and an optimal result, a row for each figure; else NULL. It
 * belongs to the result. The columns are kind (savings, marginal_costs or entry_prices), subject,
 * and value, which is empty where a limit left it unproved. */
RBC_API const rbc_report *rbc_result_sensitivity(const rbc_result *result);

typedef struct {
    rbc_value provided, consumed, needed;
    rbc_value spare; /**< provided - consumed - needed */
    bool tight;      /**< it sets a count, or has no room for another unit of a component in use */
} rbc_balance;

/** Fills in a balance per resource, for the demand that the result answers. */
RBC_API rbc_status rbc_result_balances(const rbc_result *result, const rbc_demand *demand,
                                       rbc_balance *balances, rbc_error *err);

/** A ratio, or a share in % of all units. A number that it lacks is "" and NaN. */
typedef struct {
    const char *subject; /**< the first resource, or the component */
    const char *per;     /**< the second resource, or NULL for a share */
    rbc_value reached, at_least, at_most;
    bool is_short, is_over;
    bool tight; /**< it is at a limit, or one whole unit more or less would pass that */
} rbc_ratio_balance;

/** The demand's ratios, and then the shares of the components in use that have a bound. */
RBC_API bool rbc_result_ratio(const rbc_result *result, const rbc_demand *demand, size_t k,
                              rbc_ratio_balance *out);

/** The order to place, with the columns of `rbc solve --format order`. "demand" is empty. */
RBC_API rbc_status rbc_result_order(const rbc_result *result, rbc_report **out, rbc_error *err);

/** Writes what `rbc solve` prints for that one demand, or with "have" what `rbc check` does.
 * `format` is as for --format, or NULL for the one that `path` ends in. The bytes go to `stream`,
 * or if that is NULL to the file, whole or not at all. */
RBC_API rbc_status rbc_result_write(const rbc_result *result, const rbc_demand *demand,
                                    const char *format, const char *path, FILE *stream,
                                    rbc_error *err);

#ifdef __cplusplus
}
#endif

#endif
