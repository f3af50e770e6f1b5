/* rbc library build, refresh and prune */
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

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to create or add to", .required = true,
     RBC_FIELD(library)},
    {0},
};

const cli_command cli_library_build = {
    .name = "library build",
    .operands = "INPUT [DEMANDS]",
    .summary = "solve demands and keep what they teach",
    .details = "Each demand is solved, and so are some states that cblr visits on it. Without "
               "--time-limit,\n"
               "the same seed builds the same file. It is saved as the build goes on, and after "
               "Ctrl-C. With\n"
               "20 demands or more in the library, the search is then trained, for up to about ten "
               "seconds.\n",
    .options = options,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_BUILD | RBC_GROUP_STUDY | RBC_GROUP_WHAT_IF |
              RBC_GROUP_FORMAT | RBC_GROUP_SHEETS | RBC_GROUP_READING | RBC_GROUP_SEED |
              RBC_GROUP_THREADS,
    .use = build,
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
