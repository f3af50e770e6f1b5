/* Everything on standard error. */
#include "engine/cli/support/cli.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL = 100000000 }; /* nanoseconds */

static atomic_int_fast64_t next_progress;
static atomic_bool progress_on_screen;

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
    fflush(stdout); /* so that the answers before an error also appear before it */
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

static bool progress_is_shown(void)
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
    if (!progress_is_due() || !progress_is_shown())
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
