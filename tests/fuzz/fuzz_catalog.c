/* Catalogue tables. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_input("c.csv", data, size);
    return 0;
}
