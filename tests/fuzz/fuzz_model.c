/* MPS and LP files. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_input("m.mps", data, size);
    fuzz_input("m.lp", data, size);
    return 0;
}
