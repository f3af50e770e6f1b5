/* What every command of the rbc program shares: its options, its messages and its output. */
#ifndef RBC_ENGINE_CLI_SUPPORT_CLI_H
#define RBC_ENGINE_CLI_SUPPORT_CLI_H

#include "engine/experiments/commands.h"
#include "engine/report/print.h"
#include "rbc/base/deadline.h"
#include "rbc/io/atomic_file.h"

#include <stdio.h>

/* A run ends with the highest that applies. */
typedef enum {
    CLI_SUCCESS = 0,
    CLI_INFEASIBLE = 1, /* or unbounded, or `check` found a fault */
    CLI_UNKNOWN = 2,
    CLI_BAD_INPUT = 3, /* or bad usage, or no memory or disk */
    CLI_SELF_CHECK = 4,
    CLI_INTERRUPTED = 130
} cli_exit;

/* Commands and their options (arguments.c) */

typedef struct cli_arguments cli_arguments;

/* The catalogue and the demands that a command names: INPUT [DEMANDS] and the options on them. */
typedef struct {
    const cli_arguments *arguments;
    rbc_catalog *catalog;
    rbc_demand_stream *stream;
} cli_workload;

typedef struct {
    const char *name;     /* one word or two: "solve", "library build" */
    const char *operands; /* such as "INPUT [DEMANDS]" or "FILE..."; it sets how many are taken */
    const char *summary;  /* one short line, with no full stop */
    const char *details;  /* more for its --help, in lines that each end with \n; or NULL */
    const rbc_option *options; /* those that are its alone; or NULL */
    unsigned groups;           /* those that it takes from rbc_option_table */
    unsigned formats;          /* that it offers; 0 for RBC_REPORT_FORMATS */
    /* Where operands are files, they count as inputs. The exit code is raised afterwards if the
     * output could not be written, or after Ctrl-C. */
    cli_exit (*run)(const cli_arguments *arguments);
    cli_exit (*use)(const cli_workload *workload); /* in its place, once those have been read */
    rbc_watched_work *experiment;                  /* or this, whose report is printed */
} cli_command;

struct cli_arguments {
    const cli_command *command;
    const char **operands; /* ends with NULL */
    int operand_count;
    rbc_options options; /* with callbacks for notes, progress and Ctrl-C */
    rbc_output_format format;
    bool wants_help;
};

cli_exit cli_parse(const cli_command *command, int count, char **words, cli_arguments *arguments);
void cli_arguments_clear(cli_arguments *arguments);
void cli_print_help(const cli_command *command);

/* A command's own options, then those of its groups, then NULL. */
static inline const rbc_option *cli_option_at(const cli_command *command, size_t place)
{
    return rbc_option_at(command->options, command->groups, place);
}

/* In the order of `rbc --help`, then NULL. */
extern const cli_command *const cli_commands[];

/* Standard error (terminal.c). Any thread may call these. */

/* Prints "rbc: MESSAGE", and returns CLI_BAD_INPUT. */
cli_exit cli_error(const char *format, ...) RBC_PRINTF(1);
/* The exit code for a status. Unless that is RBC_OK, it prints the message. */
cli_exit cli_report(rbc_status status, const rbc_error *err);

void cli_note(const char *format, ...) RBC_PRINTF(1);
extern const rbc_notes cli_notes; /* passes the library's notes to cli_note() */

/* Rewrites one line, on a terminal only and at most ten times a second. */
void cli_progress(const char *format, ...) RBC_PRINTF(1);
void cli_clear_progress(void); /* messages and cli_write() do this themselves */

/* Signals (signals.c). Likewise. */

/* SIGTERM and SIGHUP leave a second to clear up in, and a closed pipe is a failed write. */
void cli_catch_signals(void);
bool cli_is_terminated(void);
void cli_end_if_terminated(void); /* by that same signal */
/* Whether Ctrl-C was pressed, or the run is being terminated. It fits rbc_limits.cancelled, and
 * ignores its argument. */
bool cli_interrupted(void *context);

/* After an error, tells other threads to stop working and waiting for input. */
void cli_abandon(void);
bool cli_abandoned(void); /* that, or Ctrl-C */

typedef enum { CLI_RESULTS, CLI_PLOT, CLI_FILES } cli_file;

/* Names the file to remove if the program ends at once; NULL for none. */
void cli_set_unfinished(cli_file file, const char *path);
/* Does so. For where no error can be returned. */
_Noreturn void cli_exit_without_memory(void);

/* Results (output.c) */

/* The file of --plot, or NULL. Like that of --output, it is kept unless the command returns
 * CLI_BAD_INPUT. */
FILE *cli_plot(void);

/* Writes `text` to --output or standard output, and empties it. Returns false if this or an earlier
 * write failed, or memory ran out; that is reported when the command ends, so it need only stop. */
bool cli_write(rbc_text *text);
bool cli_flush(void);
/* Says that the output is whole, so that a file is kept although the input had faults. */
void cli_keep_output(void);

/* Prints and frees a report. Or it tells why there is none: being stopped is a note. */
cli_exit cli_conclude(const cli_arguments *arguments, rbc_status status, rbc_report *report,
                      const rbc_error *err);

/* Calls `run` between opening and closing its output. First refuses any output that is also an
 * input, or another output. */
cli_exit cli_run(const cli_arguments *arguments, cli_exit (*run)(const cli_arguments *arguments));

/* Inputs (workload.c) */

/* With the items of --items, if that is given. */
rbc_status cli_read_catalog(const cli_arguments *arguments, const char *path, rbc_catalog **out,
                            rbc_error *err);
/* Reads the workload, and calls the command's `use`. */
cli_exit cli_use_workload(const cli_arguments *arguments);
/* A solver with the command's options, and any library. The caller frees both, even on failure. */
rbc_status cli_open_solver(const cli_workload *workload, rbc_solver **solver, rbc_library **library,
                           rbc_error *err);

static inline cli_exit cli_worse(cli_exit a, cli_exit b)
{
    return a > b ? a : b;
}

#endif
