/* Finds the command that was asked for. */
#include "engine/cli/support/cli.h"

#include "rbc/base/names.h"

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

static cli_exit run(const cli_command *command, int count, char **words)
{
    cli_arguments arguments;
    cli_exit code = cli_parse(command, count, words, &arguments);
    if (code == CLI_SUCCESS && arguments.wants_help)
        cli_print_help(command);
    else if (code == CLI_SUCCESS)
        code = cli_run(&arguments);
    cli_arguments_free(&arguments);
    return code;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        puts("rbc " RBC_VERSION);
        return CLI_SUCCESS;
    }
    int at = 1;
    bool help = at < argc && asks_for_help(argv[at]);
    at += help;
    const char *group = at < argc && is_group(argv[at]) ? argv[at++] : NULL;
    if (at >= argc || asks_for_help(argv[at])) {
        help |= at < argc;
        list_commands(help ? stdout : stderr, group);
        return help ? CLI_SUCCESS : CLI_BAD_INPUT;
    }
    const cli_command *command = find_command(group, argv[at]);
    if (!command)
        return CLI_BAD_INPUT;
    if (!help)
        return (int)run(command, argc - at - 1, argv + at + 1);
    cli_print_help(command);
    return CLI_SUCCESS;
}
