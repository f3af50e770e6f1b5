#include "engine/cli/support/cli.h"

#define COMMAND(name) extern const cli_command name;
#include "engine/cli/commands.def"
#undef COMMAND

const cli_command *const cli_commands[] = {
#define COMMAND(name) &(name),
#include "engine/cli/commands.def"
#undef COMMAND
    NULL};
