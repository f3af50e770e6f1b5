/* rbc library build, import, refresh and prune */
#include "engine/cli/support/cli.h"

static cli_exit build(const cli_workload *workload)
{
    const cli_arguments *arguments = workload->arguments;
    rbc_error err;
    rbc_report *report;
    rbc_status status =
        rbc_library_file_build(arguments->options.library, workload->catalog, workload->stream,
                               &arguments->options, &report, &err);
    return cli_conclude(arguments, status, report, &err);
}

static cli_exit refresh(const cli_workload *workload)
{
    const cli_arguments *arguments = workload->arguments;
    rbc_error err;
    rbc_report *report;
    rbc_status status = rbc_library_file_refresh(arguments->options.library, workload->catalog,
                                                 &arguments->options, &report, &err);
    return cli_conclude(arguments, status, report, &err);
}

static cli_exit prune(const cli_workload *workload)
{
    const cli_arguments *arguments = workload->arguments;
    rbc_error err;
    rbc_report *report;
    rbc_status status =
        rbc_library_file_prune(arguments->options.library, workload->catalog,
                               arguments->options.size, &arguments->options, &report, &err);
    return cli_conclude(arguments, status, report, &err);
}

static cli_exit import(const cli_arguments *arguments)
{
    rbc_error err;
    rbc_catalog *catalog = NULL;
    rbc_report *report = NULL;
    rbc_status status = cli_read_catalog(arguments, arguments->operands[0], &catalog, &err);
    if (status == RBC_OK)
        status =
            rbc_library_file_import(arguments->options.library, catalog, arguments->operands[1],
                                    NULL, 0, &arguments->options, &report, &err);
    rbc_catalog_free(catalog);
    return cli_conclude(arguments, status, report, &err);
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to create or add to", .required = true,
     RBC_FIELD(library)},
    {0},
};

const cli_command cli_library_build = {
    .name = "library build",
    .operands = "INPUT [DEMANDS]",
    .summary = "solve demands and keep what they teach",
    .details =
        "Where a demand's whole graph is affordable, iterative deepening labels its states. Else "
        "it is\n"
        "solved, and so are some states that cblr visits on it. Without --time-limit, the same "
        "seed\n"
        "builds the same file. It is saved as the build goes on, and after Ctrl-C. From 20 demands "
        "on\n"
        "the search is then trained, and from 40 the advice is tried out, for some seconds each.\n",
    .options = options,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_BUILD | RBC_GROUP_STUDY | RBC_GROUP_WHAT_IF |
              RBC_GROUP_FORMAT | RBC_GROUP_SHEETS | RBC_GROUP_READING | RBC_GROUP_SEED |
              RBC_GROUP_THREADS,
    .use = build,
};

const cli_command cli_library_import = {
    .name = "library import",
    .operands = "INPUT TABLE",
    .summary = "add configurations that were found elsewhere",
    .details = "TABLE is what `rbc library export` writes. A column for each resource and one of\n"
               "`counts`, such as a=2|b=1, will do. Every configuration is recounted.\n",
    .options = options,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_FORMAT | RBC_GROUP_SHEETS | RBC_GROUP_READING,
    .run = import,
};

static const rbc_option refresh_options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to refresh", .required = true,
     RBC_FIELD(library)},
    {0},
};

const cli_command cli_library_refresh = {
    .name = "library refresh",
    .operands = "INPUT",
    .summary = "study a library's demands again, on today's catalogue",
    .details =
        "Their new cases replace all the old ones, and the search is trained again. The file\n"
        "changes only at the end, so Ctrl-C leaves it as it was.\n",
    .options = refresh_options,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_STUDY | RBC_GROUP_WHAT_IF | RBC_GROUP_FORMAT |
              RBC_GROUP_SHEETS | RBC_GROUP_READING | RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .use = refresh,
};

static const rbc_option prune_options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to prune", .required = true,
     RBC_FIELD(library)},
    {"size", RBC_OPTION_INTEGER, "S", "how many cases to keep", .min = 0, .required = true,
     RBC_FIELD(size)},
    {0},
};

const cli_command cli_library_prune = {
    .name = "library prune",
    .operands = "INPUT",
    .summary = "keep the most useful cases, and shrink the file",
    .details =
        "It keeps the cases that best predict the rankings and costs of those around them.\n"
        "Solved demands and training stay, so `rbc library refresh` brings all cases back.\n",
    .options = prune_options,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_FORMAT | RBC_GROUP_SHEETS | RBC_GROUP_READING,
    .use = prune,
};
