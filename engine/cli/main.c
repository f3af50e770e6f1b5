/* Finds the command that was asked for. */
#include "engine/cli/support/cli.h"

#include "rbc/base/names.h"

#include <errno.h>
#include <fcntl.h>
#include <gmp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_COMMANDS = 64 };

/* What follows `group` in a command's name: "build" for "library". NULL if it is not in it. */
static const char *within(const cli_command *command, const char *group)
{
    size_t length = strlen(group);
    bool member = strncmp(command->name, group, length) == 0 && command->name[length] == ' ';
    return member ? command->name + length + 1 : NULL;
}

static bool is_group(const char *word)
{
    for (size_t i = 0; cli_commands[i]; i++)
        if (within(cli_commands[i], word))
            return true;
    return false;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

/* `group` may be NULL. */
static void list_commands(FILE *stream, const char *group)
{
    fputs("Usage: rbc COMMAND [ARGUMENT]...\n\n", stream);
    if (!group)
        fputs("Finds the cheapest set of components that provides what a demand needs.\n\n",
              stream);
    fputs("Commands:\n", stream);
    for (size_t i = 0; cli_commands[i]; i++)
        if (!group || within(cli_commands[i], group))
            fprintf(stream, "  %-25s %s\n", cli_commands[i]->name, cli_commands[i]->summary);
    fputs("\nSee 'rbc COMMAND --help' or 'man rbc' for more, and 'rbc --version'.\n", stream);
}

static const cli_command *find_command(const char *group, const char *word)
{
    const char *names[MOST_COMMANDS];
    int32_t count = 0;
    for (size_t i = 0; cli_commands[i]; i++) {
        const char *name = group ? within(cli_commands[i], group) : cli_commands[i]->name;
        if (name && strcmp(name, word) == 0)
            return cli_commands[i];
        if (name)
            names[count++] = name;
    }
    const char *nearest = count > 0 ? rbc_nearest_name(word, names, count) : NULL;
    if (nearest)
        cli_error("%s has no command '%s'; did you mean '%s'?", group ? group : "rbc", word,
                  nearest);
    else
        cli_error("%s has no command '%s'; see 'rbc --help'", group ? group : "rbc", word);
    return NULL;
}

/* For what is printed without running a command. */
static cli_exit finish_printing(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return CLI_SUCCESS;
    return cli_error("standard output: cannot write: %s", strerror(errno));
}

static cli_exit print_help(const cli_command *command)
{
    cli_print_help(command);
    return finish_printing();
}

static cli_exit carry_out(const cli_arguments *arguments)
{
    const cli_command *command = arguments->command;
    if (!command->experiment)
        return command->use ? cli_use_workload(arguments) : command->run(arguments);
    rbc_error err;
    rbc_report *report = NULL;
    rbc_experiment job = {arguments->operands, &arguments->options, cli_plot(), &report};
    rbc_status status = rbc_watch_run(arguments->options.stopper, command->experiment, &job, &err);
    return cli_conclude(arguments, status, report, &err);
}

static cli_exit run(const cli_command *command, int count, char **words)
{
    cli_arguments arguments;
    cli_exit code = cli_parse(command, count, words, &arguments);
    if (code == CLI_SUCCESS && arguments.wants_help)
        code = print_help(command);
    else if (code == CLI_SUCCESS)
        code = cli_run(&arguments, carry_out);
    cli_arguments_clear(&arguments);
    return code;
}

static cli_exit dispatch(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        puts("rbc " RBC_VERSION);
        return finish_printing();
    }
    int at = 1;
    bool help = at < argc && asks_for_help(argv[at]);
    at += help;
    const char *group = at < argc && is_group(argv[at]) ? argv[at++] : NULL;
    if (at >= argc || asks_for_help(argv[at])) {
        help |= at < argc;
        list_commands(help ? stdout : stderr, group);
        return help ? finish_printing() : CLI_BAD_INPUT;
    }
    const cli_command *command = find_command(group, argv[at]);
    if (!command)
        return CLI_BAD_INPUT;
    return help ? print_help(command) : run(command, argc - at - 1, argv + at + 1);
}

/* GMP cannot report that memory ran out, and by itself would abort. */
static void *gmp_resize(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    block = realloc(block, size);
    if (!block)
        cli_exit_without_memory();
    return block;
}

static void *gmp_allocate(size_t size)
{
    return gmp_resize(NULL, 0, size);
}

/* Else the next file to be opened would take a closed stream's place, and get its text. Each is
 * opened the wrong way round, so that using it still fails. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv)
{
    occupy_closed_streams();
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write like any other */
    mp_set_memory_functions(gmp_allocate, gmp_resize, NULL);
    return (int)dispatch(argc, argv);
}
