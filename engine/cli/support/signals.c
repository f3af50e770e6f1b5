/* Ctrl-C and other signals, and the unfinished files that they must not leave. */
#include "engine/cli/support/cli.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { REPEATED_INTERRUPT = 200000000 }; /* nanoseconds */

static atomic_int_fast64_t interrupted_at;
static atomic_int terminated_by;
static atomic_bool abandoned;
static char unfinished[CLI_FILES][PATH_MAX];

void cli_set_unfinished(cli_file file, const char *path)
{
    snprintf(unfinished[file], PATH_MAX, "%s", path ? path : "");
}

static void remove_unfinished_files(void)
{
    for (int file = 0; file < CLI_FILES; file++)
        unlink(unfinished[file]);
}

void cli_exit_without_memory(void)
{
    remove_unfinished_files();
    fputs("rbc: out of memory\n", stderr);
    _exit(CLI_BAD_INPUT);
}

void cli_abandon(void)
{
    atomic_store(&abandoned, true);
}

bool cli_abandoned(void)
{
    return atomic_load(&abandoned) || cli_interrupted(NULL);
}

/* A second Ctrl-C ends the run at once. timeout(1) signals twice in a row, and that is one. */
static void on_interrupt(int number)
{
    int_fast64_t now = rbc_now(), first = 0;
    if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) &&
        now - first > REPEATED_INTERRUPT) {
        remove_unfinished_files();
        signal(number, SIG_DFL);
        raise(number);
    }
}

bool cli_is_terminated(void)
{
    return atomic_load(&terminated_by) != 0;
}

void cli_end_if_terminated(void)
{
    int number = atomic_load(&terminated_by);
    if (number != 0) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void on_alarm(int number)
{
    (void)number;
    remove_unfinished_files();
    cli_end_if_terminated();
}

static void catch_signal(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static void on_termination(int number)
{
    if (atomic_exchange(&terminated_by, number) == 0) {
        catch_signal(SIGALRM, on_alarm);
        alarm(1);
    }
}

void cli_catch_signals(void)
{
    catch_signal(SIGINT, on_interrupt);
    catch_signal(SIGTERM, on_termination);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
        catch_signal(SIGHUP, on_termination);
    signal(SIGPIPE, SIG_IGN);
}

bool cli_interrupted(void *context)
{
    (void)context;
    return atomic_load(&interrupted_at) != 0 || cli_is_terminated();
}
