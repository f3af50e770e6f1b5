/* Everything on standard error, and Ctrl-C. */
#include "engine/cli/support/cli.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL = 100000000, REPEATED_INTERRUPT = 200000000 }; /* nanoseconds */

static atomic_int_fast64_t interrupted_at;
static atomic_int_fast64_t next_progress;
static atomic_bool progress_on_screen;
static atomic_bool abandoned;
static atomic_int terminated_by;

void cli_clear_progress(void)
{
    if (atomic_load(&progress_on_screen) && atomic_exchange(&progress_on_screen, false))
        fputs("\r\033[K", stderr);
}

static void __attribute__((format(printf, 2, 0)))
print_line(const char *prefix, const char *format, va_list arguments)
{
    char message[2048];
    vsnprintf(message, sizeof message, format, arguments);
    rbc_text text = {0};
    rbc_text_add_printable(&text, message);
    flockfile(stderr);
    cli_clear_progress();
    fprintf(stderr, "%s%s\n", prefix, text.failed ? "out of memory" : rbc_text_string(&text));
    funlockfile(stderr);
    rbc_text_clear(&text);
}

cli_exit cli_error(const char *format, ...)
{
    cli_flush(); /* so that the answers before an error also appear before it */
    va_list arguments;
    va_start(arguments, format);
    print_line("rbc: ", format, arguments);
    va_end(arguments);
    return CLI_BAD_INPUT;
}

cli_exit cli_report(rbc_status status, const rbc_error *err)
{
    if (status == RBC_OK)
        return CLI_SUCCESS;
    cli_error("%s", err->message);
    return status == RBC_ERR_INTERNAL ? CLI_SELF_CHECK : CLI_BAD_INPUT;
}

void cli_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("rbc: note: ", format, arguments);
    va_end(arguments);
}

static void pass_note(void *context, const char *note)
{
    (void)context;
    cli_note("%s", note);
}

const rbc_notes cli_notes = {.write = pass_note};

bool cli_progress_is_shown(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* The first call only starts the clock, so that quick work shows nothing. */
static bool progress_is_due(void)
{
    int_fast64_t now = rbc_now(), due = atomic_load(&next_progress);
    return now >= due &&
           atomic_compare_exchange_strong(&next_progress, &due, now + PROGRESS_INTERVAL) && due > 0;
}

void cli_progress(const char *format, ...)
{
    if (!progress_is_due() || !cli_progress_is_shown())
        return;
    char message[256];
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t room = window.ws_col > 0 ? window.ws_col : 80; /* a wrapped line cannot be erased */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, room < sizeof message ? room : sizeof message, format, arguments);
    va_end(arguments);

    rbc_text text = {0};
    rbc_text_add_printable(&text, message);
    flockfile(stderr);
    fprintf(stderr, "\r%s\033[K", rbc_text_string(&text));
    atomic_store(&progress_on_screen, true);
    funlockfile(stderr);
    rbc_text_clear(&text);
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
        cli_remove_unfinished_files();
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
    cli_remove_unfinished_files();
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
