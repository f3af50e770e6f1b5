/* The words of a command line, read by the rows of the options that the command takes. */
#include "engine/cli/support/cli.h"

#include "rbc/base/names.h"
#include "rbc/base/parallel.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

enum { HELP_COLUMN = 28 };

const rbc_option *cli_option_at(const cli_command *command, size_t place)
{
    for (const rbc_option *option = command->options; option && option->name; option++)
        if (place-- == 0)
            return option;
    for (const rbc_option *option = rbc_options; option->name; option++)
        if (option->groups & command->groups && place-- == 0)
            return option;
    return NULL;
}

static const rbc_option *find_option(const cli_command *command, const char *name)
{
    const rbc_option *option;
    for (size_t place = 0; (option = cli_option_at(command, place)); place++)
        if (strcmp(option->name, name) == 0)
            break;
    return option;
}

static cli_exit check_value(const rbc_option *option, const char *value)
{
    if (!*value)
        return cli_error("--%s needs a value: %s", option->name, option->value);
    rbc_error err;
    if (rbc_option_check(option, value, &err) != RBC_OK)
        return cli_error("--%s: %s", option->name, err.message);
    return CLI_SUCCESS;
}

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
    const rbc_option *option = word[1] == '-' ? find_option(arguments->command, name) : NULL;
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
    const rbc_option *option;
    for (size_t place = 0; (option = cli_option_at(command, place)); place++)
        if (option->required && !cli_given(arguments, option->name))
            return cli_error("%s needs --%s %s", command->name, option->name, option->value);
    return CLI_SUCCESS;
}

static void group_values(cli_arguments *arguments)
{
    const char **next = arguments->values;
    const rbc_option *option;
    for (size_t place = 0; (option = cli_option_at(arguments->command, place)); place++)
        for (int i = 0; i < arguments->setting_count; i++)
            if (arguments->settings[i].option == option)
                *next++ = arguments->settings[i].value;
}

cli_exit cli_parse(const cli_command *command, int count, char **words, cli_arguments *arguments)
{
    *arguments = (cli_arguments){.command = command,
                                 .operands = calloc(count + 2, sizeof *arguments->operands),
                                 .settings = calloc(count + 1, sizeof *arguments->settings),
                                 .values = calloc(count + 1, sizeof *arguments->values)};
    if (!arguments->operands || !arguments->values || !arguments->settings)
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
    group_values(arguments);
    return check_completeness(arguments);
}

void cli_arguments_clear(cli_arguments *arguments)
{
    free(arguments->operands);
    free(arguments->settings);
    free(arguments->values);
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
    const rbc_option *option = find_option(arguments->command, name);
    return value ? value : option ? option->initial : NULL;
}

rbc_strings cli_texts(const cli_arguments *arguments, const char *name)
{
    rbc_strings texts = {arguments->values, 0};
    const rbc_option *option;
    for (size_t place = 0; (option = cli_option_at(arguments->command, place)); place++) {
        for (int i = 0; i < arguments->setting_count; i++)
            texts.count += arguments->settings[i].option == option;
        if (strcmp(option->name, name) == 0)
            break;
        texts = (rbc_strings){texts.items + texts.count, 0};
    }
    return texts;
}

/* Leaves `field` alone if the command has no such option. */
static void get(const cli_arguments *arguments, const char *name, rbc_option_type type, void *field)
{
    const rbc_option *option = find_option(arguments->command, name);
    assert(!option || option->type == type);
    if (option && option->type == type)
        rbc_option_store(option, NULL, typed_value(arguments, name), field, NULL);
}

int cli_choice(const cli_arguments *arguments, const char *name)
{
    int place = 0;
    get(arguments, name, RBC_OPTION_CHOICE, &place);
    return place;
}

int64_t cli_integer(const cli_arguments *arguments, const char *name)
{
    int64_t value = 0;
    get(arguments, name, RBC_OPTION_INTEGER, &value);
    return value;
}

double cli_real(const cli_arguments *arguments, const char *name)
{
    double value = 0;
    get(arguments, name, RBC_OPTION_REAL, &value);
    return value;
}

int cli_integers(const cli_arguments *arguments, const char *name, int64_t list[RBC_LIST_ROOM])
{
    rbc_number_list value = {0};
    get(arguments, name, RBC_OPTION_INTEGERS, &value);
    memcpy(list, value.integers, value.count * sizeof *list);
    return value.count;
}

int cli_reals(const cli_arguments *arguments, const char *name, double list[RBC_LIST_ROOM])
{
    rbc_number_list value = {0};
    get(arguments, name, RBC_OPTION_REALS, &value);
    memcpy(list, value.reals, value.count * sizeof *list);
    return value.count;
}

cli_format cli_chosen_format(const cli_arguments *arguments)
{
    bool has_output = arguments->command->groups & RBC_GROUP_OUTPUT;
    const char *output = has_output ? cli_text(arguments, "output") : NULL;
    if (cli_given(arguments, "format"))
        return (cli_format)cli_choice(arguments, "format");
    if (cli_ends_in(output, ".json") || cli_ends_in(output, ".jsonl"))
        return CLI_AS_JSON;
    return cli_ends_in(output, ".csv") ? CLI_AS_CSV : CLI_AS_TEXT;
}

int cli_threads(const cli_arguments *arguments)
{
    return cli_given(arguments, "threads") ? (int)cli_integer(arguments, "threads")
                                           : rbc_core_count();
}
