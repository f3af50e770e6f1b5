/* The words of a command line, read by the rows of the options that the command takes. */
#include "engine/cli/support/cli.h"

#include "rbc/base/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { HELP_COLUMN = 28 };

static cli_exit refuse_option(const cli_command *command, const char *word, const char *name)
{
    const char *names[RBC_MOST_OPTIONS];
    int32_t count = 0;
    for (const rbc_option *option;
         count < RBC_MOST_OPTIONS && (option = cli_option_at(command, count));)
        names[count++] = option->name;
    const char *nearest = rbc_nearest_name(name, names, count);
    if (nearest)
        return cli_error("%s has no option '%s'; did you mean --%s?", command->name, word, nearest);
    return cli_error("%s has no option '%s'; see 'rbc %s --help'", command->name, word,
                     command->name);
}

/* Reads `--name`, `--name=value` or `--name value`, and moves `at` to the last word used. Not
 * getopt_long(), which takes abbreviations: each new option would break some of them. */
static cli_exit read_option(cli_arguments *arguments, int count, char **words, int *at)
{
    const char *word = words[*at], *equals = strchr(word, '=');
    const char *start = word + (word[1] == '-' ? 2 : 1);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    const rbc_option *option = word[1] == '-' ? rbc_options_find(&arguments->options, name) : NULL;
    if (!option)
        return refuse_option(arguments->command, word, name);
    if (option->type == RBC_OPTION_SWITCH && equals)
        return cli_error("--%s takes no value", name);

    const char *value = "";
    if (option->type == RBC_OPTION_SWITCH)
        value = "true";
    else if (equals)
        value = equals + 1;
    else if (*at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0)
        value = words[++*at];
    if (!*value)
        return cli_error("--%s needs a value: %s", name, option->value);
    rbc_error err;
    return cli_report(rbc_options_set(&arguments->options, name, value, &err), &err);
}

static cli_exit check_completeness(const cli_arguments *arguments)
{
    const cli_command *command = arguments->command;
    const char *usage = command->operands ? command->operands : "";
    int allowed = 0;
    for (const char *word = usage; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (*word != '[' && allowed >= arguments->operand_count)
            return cli_error("%s needs %.*s; see 'rbc %s --help'", command->name, length, word,
                             command->name);
        allowed++;
        word += length;
    }
    if (arguments->operand_count > allowed && !strstr(usage, "..."))
        return cli_error("%s does not expect '%s'; see 'rbc %s --help'", command->name,
                         arguments->operands[allowed], command->name);
    const rbc_option *option;
    for (size_t place = 0; (option = cli_option_at(command, place)); place++)
        if (option->required && !rbc_options_given(&arguments->options, option->name))
            return cli_error("%s needs --%s %s", command->name, option->name, option->value);
    return CLI_SUCCESS;
}

static cli_exit choose_format(cli_arguments *arguments)
{
    const cli_command *command = arguments->command;
    const rbc_options *options = &arguments->options;
    const char *name =
        rbc_options_given(options, "format") ? rbc_options_text(options, "format") : NULL;
    const char *path = command->groups & RBC_GROUP_OUTPUT ? options->output : NULL;
    unsigned offered = command->formats ? command->formats : RBC_REPORT_FORMATS;
    const char *plot = options->plot ? rbc_path_extension(options->plot) : "";
    if (*plot && strcasecmp(plot, ".svg") != 0)
        return cli_error("%s: --plot draws only SVG", options->plot);
    rbc_error err;
    return cli_report(rbc_output_format_of(name, path, offered, &arguments->format, &err), &err);
}

static bool show_progress(void *context, const rbc_progress *progress)
{
    cli_progress("%s", progress->stage);
    return cli_interrupted(context);
}

cli_exit cli_parse(const cli_command *command, int count, char **words, cli_arguments *arguments)
{
    *arguments = (cli_arguments){.command = command,
                                 .operands = calloc(count + 2, sizeof *arguments->operands)};
    rbc_options *options = &arguments->options;
    rbc_options_init(options, command->options, command->groups, NULL);
    options->notes = cli_notes;
    options->stopper.stop = show_progress;
    options->reading.abandoned = cli_abandoned;
    if (!arguments->operands)
        return cli_error("out of memory");
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        const char *word = words[at];
        if (options_ended || word[0] != '-' || !word[1]) {
            arguments->operands[arguments->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            arguments->wants_help = true;
            return CLI_SUCCESS;
        } else if (read_option(arguments, count, words, &at) != CLI_SUCCESS) {
            return CLI_BAD_INPUT;
        }
    }
    return check_completeness(arguments) == CLI_SUCCESS ? choose_format(arguments) : CLI_BAD_INPUT;
}

void cli_arguments_clear(cli_arguments *arguments)
{
    free(arguments->operands);
    rbc_options_clear(&arguments->options);
}

void cli_print_help(const cli_command *command)
{
    const rbc_option *option;
    printf("Usage: rbc %s", command->name);
    if (command->operands && *command->operands)
        printf(" %s", command->operands);
    for (size_t place = 0; (option = cli_option_at(command, place)); place++)
        if (option->required)
            printf(" --%s %s", option->name, option->value);
    printf(" [OPTION]...\n\n%c%s.\n", toupper((unsigned char)*command->summary),
           command->summary + 1);
    if (command->details)
        printf("\n%s", command->details);
    printf("\nOptions:\n");
    for (size_t place = 0; (option = cli_option_at(command, place)); place++) {
        int width = printf("  --%s %s", option->name, option->value ? option->value : "");
        if (width >= HELP_COLUMN) {
            printf("\n");
            width = 0;
        }
        printf("%*s%s", HELP_COLUMN - width, "", option->help);
        if (option->initial)
            printf(" (default: %s)", option->initial);
        printf("\n");
    }
    printf("%-*sprint this help\n", HELP_COLUMN, "  --help");
}
