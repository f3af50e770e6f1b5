#include "engine/cli/support/learner_options.h"

#include <stdlib.h>

const rbc_limits cli_until_interrupted = {.deadline = RBC_NEVER, .cancelled = cli_interrupted};

/* The context, if any, is text to put in front. */
static void show_progress(const void *context, int trial, rbc_learning_step step)
{
    char line[96];
    rbc_learning_describe(trial, step, line, sizeof line);
    cli_progress("%s%s", context ? (const char *)context : "", line);
}

rbc_status cli_learning_settings(const cli_arguments *arguments, rbc_learning *settings,
                                 rbc_error *err)
{
    rbc_status status = rbc_learning_from_options(&arguments->options, settings, err);
    settings->limits = &cli_until_interrupted;
    settings->progress = show_progress;
    return status;
}

rbc_status cli_load_rankings(const cli_arguments *arguments, const char *path,
                             const cli_ranking_data *training, cli_ranking_data *data,
                             rbc_error *err)
{
    rbc_strings columns = rbc_options_texts(&arguments->options, "nominal");
    const char **nominal = calloc(columns.count + 1, sizeof *nominal);
    if (!nominal)
        return rbc_no_memory(err);
    for (int i = 0; !training && i < columns.count; i++)
        nominal[i] = columns.items[i];
    rbc_read_options options = rbc_options_reading(&arguments->options);
    data->file = (rbc_dataset){.training = training ? &training->file : NULL, .nominal = nominal};
    rbc_status status = rbc_dataset_load(&data->file, path, &options, err);
    data->file.nominal = NULL;
    free(nominal);
    if (status != RBC_OK)
        return status;
    if (!training && !data->file.calibrated && cli_given(arguments, "neutral"))
        cli_note("%s: no ranking has the calibration label *, so --neutral changes nothing", path);
    return rbc_dataset_examples(&data->file, (int)cli_integer(arguments, "neutral"),
                                &data->examples, err);
}

void cli_ranking_data_clear(cli_ranking_data *data)
{
    rbc_dataset_clear(&data->file);
    rbc_examples_clear(&data->examples);
}
