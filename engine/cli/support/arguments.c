/* One row of a table gives an option its parsing, its default, its range and its help. */
#include "engine/cli/support/cli.h"

#include "engine/run/options.h"
#include "rbc/base/names.h"
#include "rbc/base/parallel.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_OPTIONS = 64, HELP_COLUMN = 28 };

/* In the order of their bits. */
static const cli_option shared_options[] = {
    {"format", CLI_CHOICE, "text|csv|json", .help = "how to print results", .initial = "text"},
    {"output", CLI_TEXT, "FILE", .help = "write results to this file"},
    {"decimal", CLI_CHOICE, "point|comma", .help = "the decimal mark of CSV input"},
    {"seed", CLI_INTEGER, "N", .help = "start of the random choices", .initial = "1"},
    {"threads", CLI_INTEGER, "N", .help = "threads to use (default: one for each core)", .min = 1,
     .max = RBC_MAX_THREADS},
};

/* The first call comes from cli_parse(), before there are any threads. */
static const cli_option *solver_option(size_t row)
{
    static cli_option converted[MOST_OPTIONS];
    const rbc_option *option = &rbc_options[row];
    if (!converted[row].name)
        converted[row] = (cli_option){option->name,    option->value ? CLI_TEXT : CLI_FLAG,
                                      option->value,   option->help,
                                      option->initial, .for_solver = true};
    return &converted[row];
}

const cli_option *cli_option_at(const cli_command *command, size_t place)
{
    for (const cli_option *option = command->options; option && option->name; option++)
        if (place-- == 0)
            return option;
    for (size_t row = 0; rbc_options[row].name; row++)
        if (command->shared & CLI_SEARCH << rbc_options[row].group && place-- == 0)
            return solver_option(row);
    for (size_t bit = 0; bit < sizeof shared_options / sizeof *shared_options; bit++)
        if (command->shared >> bit & 1 && place-- == 0)
            return &shared_options[bit];
    return NULL;
}

static const cli_option *find_option(const cli_command *command, const char *name)
{
    const cli_option *option;
    for (size_t place = 0; (option = cli_option_at(command, place)); place++)
        if (strcmp(option->name, name) == 0)
            break;
    return option;
}

static bool in_range(const cli_option *option, double value)
{
    return isfinite(value) && value >= option->min && (option->max == 0 || value <= option->max);
}

/* Returns how many there are, or 0 if the text is malformed or out of range. */
static int read_integers(const cli_option *option, const char *text, int64_t list[CLI_LIST_ROOM])
{
    for (int count = 0; count < CLI_LIST_ROOM; count++) {
        char *end;
        errno = 0;
        list[count] = strtoll(text, &end, 10);
        if (end == text || errno || (*end && *end != ',') || !in_range(option, (double)list[count]))
            return 0;
        if (!*end)
            return count + 1;
        text = end + 1;
    }
    return 0;
}

static cli_exit refuse_number(const cli_option *option, const char *kind, const char *value)
{
    if (option->max == 0)
        return cli_error("--%s takes %s of %.15g or more, not '%s'", option->name, kind,
                         option->min, value);
    return cli_error("--%s takes %s from %.15g to %.15g, not '%s'", option->name, kind, option->min,
                     option->max, value);
}

static cli_exit check_value(const cli_option *option, const char *value)
{
    int64_t list[CLI_LIST_ROOM];
    char *end;
    if (option->type == CLI_CHOICE && rbc_find_choice(option->value, value) < 0)
        return cli_error("--%s takes one of %s, not '%s'", option->name, option->value, value);
    if (option->type == CLI_INTEGER && read_integers(option, value, list) != 1)
        return refuse_number(option, "a whole number", value);
    if (option->type == CLI_INTEGERS && read_integers(option, value, list) == 0)
        return refuse_number(option, "a list like 1,2,3 of up to 64 whole numbers", value);
    if (option->type == CLI_REAL && (!in_range(option, strtod(value, &end)) || *end || !*value))
        return refuse_number(option, "a number", value);
    if (option->type != CLI_FLAG && !*value)
        return cli_error("--%s needs a value: %s", option->name, option->value);
    return CLI_SUCCESS;
}

static cli_exit refuse_option(const cli_command *command, const char *word, const char *name)
{
    const char *names[MOST_OPTIONS];
    int32_t count = 0;
    for (const cli_option *option;
         count < MOST_OPTIONS && (option = cli_option_at(command, count));)
        names[count++] = option->name;
    const char *nearest = rbc_nearest_name(name, names, count);
    if (nearest)
        return cli_error("%s has no option '%s'; did you mean --%s?", command->name, word, nearest);
    return cli_error("%s has no option '%s'; see 'rbc %s --help'", command->name, word,
                     command->name);
}

/* Reads `--name`, `--name=value` or `--name value`, and moves `at` to the last word used. */
static cli_exit read_option(cli_arguments *arguments, int count, char **words, int *at)
{
    const char *word = words[*at], *equals = strchr(word, '=');
    const char *start = word + (word[1] == '-' ? 2 : 1);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    const cli_option *option = word[1] == '-' ? find_option(arguments->command, name) : NULL;
    if (!option)
        return refuse_option(arguments->command, word, name);
    if (option->type == CLI_FLAG && equals)
        return cli_error("--%s takes no value", name);

    const char *value = equals ? equals + 1 : "";
    if (option->type != CLI_FLAG && !equals && *at + 1 < count &&
        strncmp(words[*at + 1], "--", 2) != 0)
        value = words[++*at];
    else if (option->type != CLI_FLAG && !equals)
        return cli_error("--%s needs a value: %s", name, option->value);
    arguments->settings[arguments->setting_count++] = (cli_setting){option, value};
    return check_value(option, value);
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
    const cli_option *option;
    for (size_t place = 0; (option = cli_option_at(command, place)); place++)
        if (option->required && !cli_given(arguments, option->name))
            return cli_error("%s needs --%s %s", command->name, option->name, option->value);
    return CLI_SUCCESS;
}

cli_exit cli_parse(const cli_command *command, int count, char **words, cli_arguments *arguments)
{
    *arguments = (cli_arguments){.command = command,
                                 .operands = calloc(count + 2, sizeof *arguments->operands),
                                 .settings = calloc(count + 1, sizeof *arguments->settings)};
    if (!arguments->operands || !arguments->settings)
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
    return check_completeness(arguments);
}

void cli_arguments_free(cli_arguments *arguments)
{
    free(arguments->operands);
    free(arguments->settings);
}

void cli_print_help(const cli_command *command)
{
    const cli_option *option;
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

static const char *typed_value(const cli_arguments *arguments, const char *name)
{
    for (int i = arguments->setting_count - 1; i >= 0; i--)
        if (strcmp(arguments->settings[i].option->name, name) == 0)
            return arguments->settings[i].value;
    return NULL;
}

bool cli_given(const cli_arguments *arguments, const char *name)
{
    return typed_value(arguments, name) != NULL;
}

const char *cli_text(const cli_arguments *arguments, const char *name)
{
    const char *value = typed_value(arguments, name);
    const cli_option *option = find_option(arguments->command, name);
    return value ? value : option ? option->initial : NULL;
}

int cli_choice(const cli_arguments *arguments, const char *name)
{
    const char *value = cli_text(arguments, name);
    const cli_option *option = find_option(arguments->command, name);
    return value && option ? rbc_find_choice(option->value, value) : 0;
}

int64_t cli_integer(const cli_arguments *arguments, const char *name)
{
    const char *value = cli_text(arguments, name);
    return value ? strtoll(value, NULL, 10) : 0;
}

double cli_real(const cli_arguments *arguments, const char *name)
{
    const char *value = cli_text(arguments, name);
    return value ? strtod(value, NULL) : 0;
}

int cli_integers(const cli_arguments *arguments, const char *name, int64_t list[CLI_LIST_ROOM])
{
    const char *value = cli_text(arguments, name);
    const cli_option *option = find_option(arguments->command, name);
    return value && option ? read_integers(option, value, list) : 0;
}

cli_format cli_chosen_format(const cli_arguments *arguments)
{
    return (cli_format)cli_choice(arguments, "format");
}

int cli_threads(const cli_arguments *arguments)
{
    return cli_given(arguments, "threads") ? (int)cli_integer(arguments, "threads")
                                           : rbc_core_count();
}
