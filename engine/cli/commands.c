#include "engine/cli/support/cli.h"

extern const cli_command cli_solve, cli_check, cli_library_build, cli_library_refresh,
    cli_library_prune, cli_library_info, cli_library_query, cli_library_merge, cli_library_export,
    cli_library_import, cli_curve, cli_convert, cli_generate, cli_rank_evaluate, cli_rank_predict,
    cli_rank_select, cli_search_curve, cli_cblr_table, cli_active_table;

const cli_command *const cli_commands[] = {
    &cli_solve,          &cli_check,          &cli_library_build, &cli_library_refresh,
    &cli_library_prune,  &cli_library_info,   &cli_library_query, &cli_library_merge,
    &cli_library_export, &cli_library_import, &cli_curve,         &cli_convert,
    &cli_generate,       &cli_rank_evaluate,  &cli_rank_predict,  &cli_rank_select,
    &cli_search_curve,   &cli_cblr_table,     &cli_active_table,  NULL};
