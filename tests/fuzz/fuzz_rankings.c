/* Ranking data in any format, read for training and then as queries. */
#include "cases/io/dataset.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static bool load(rbc_dataset *set, const uint8_t *data, size_t size)
{
    rbc_error err = {""};
    rbc_source *source;
    rbc_status status = rbc_source_from_memory("r", (const char *)data, size, NULL, &source, &err);
    if (status == RBC_OK) {
        status = rbc_dataset_read(set, source, &err);
        rbc_source_close(source);
    }
    if (status != RBC_OK && strncmp(err.message, "r:", 2) != 0)
        abort(); /* an error names its file */
    rbc_examples examples = {0};
    if (status == RBC_OK)
        status = rbc_dataset_examples(set, 2, &examples, &err);
    rbc_examples_clear(&examples);
    return status == RBC_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rbc_dataset training = {0};
    rbc_dataset queries = {.training = &training};
    if (load(&training, data, size))
        load(&queries, data, size);
    rbc_dataset_clear(&queries);
    rbc_dataset_clear(&training);
    return 0;
}
