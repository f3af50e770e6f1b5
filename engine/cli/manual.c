/* Writes the manual page at build time: the template, with @COMMANDS@ filled in from the tables
 * that --help reads. */
#include "engine/cli/support/cli.h"

#include <ctype.h>

/* Option names need true minus signs, so that they can be searched for and pasted. */
static void put_text(const char *text)
{
    for (bool line_start = true; *text; line_start = *text++ == '\n') {
        if (line_start && (*text == '.' || *text == '\''))
            fputs("\\&", stdout);
        if (*text == '-' || *text == '\\' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(*text);
    }
}

static void put_sentence(const char *text)
{
    putchar(toupper((unsigned char)*text));
    put_text(text + 1);
    puts(".");
}

static void put_option(const rbc_option *option)
{
    fputs(".TP\n\\fB\\-\\-", stdout);
    put_text(option->name);
    fputs("\\fR", stdout);
    if (option->value) {
        fputs(" \\fI", stdout);
        put_text(option->value);
        fputs("\\fR", stdout);
    }
    putchar('\n');
    put_sentence(option->help);
    if (option->required)
        puts("Required.");
    if (option->initial) {
        fputs("The default is ", stdout);
        put_text(option->initial);
        puts(".");
    }
}

static void put_command(const cli_command *command)
{
    fputs(".SS rbc ", stdout);
    put_text(command->name);
    putchar(' ');
    put_text(command->operands ? command->operands : "");
    putchar('\n');
    put_sentence(command->summary);
    if (command->details)
        put_text(command->details);
    const rbc_option *option;
    for (size_t place = 0; (option = cli_option_at(command, place)); place++)
        put_option(option);
}

int main(void)
{
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        if (strcmp(line, "@HEADING@\n") == 0)
            puts(".TH RBC 1 \"\" \"rbc " RBC_VERSION "\" \"User Commands\"");
        else if (strcmp(line, "@COMMANDS@\n") != 0)
            fputs(line, stdout);
        else
            for (size_t i = 0; cli_commands[i]; i++)
                put_command(cli_commands[i]);
    }
    return ferror(stdin) || fflush(stdout) != 0;
}
