/* Our error bounds assume rounding to nearest with subnormals, NaNs must not trap, and our files
 * are read and written in the C locale. A host program may have set all of that otherwise. */
#ifndef RBC_BASE_ENVIRONMENT_H
#define RBC_BASE_ENVIRONMENT_H

#include <stdbool.h>

/* Until the end of its block, gives this thread the default floating-point environment and the C
 * locale. It opens each thread of ours, and each public function that computes. It may nest. */
#define RBC_OWN_ENVIRONMENT RBC_ENVIRONMENT_SCOPE(true)

/* Until the end of its block, gives the host's back. It precedes each call of a host's callback. */
#define RBC_HOST_ENVIRONMENT RBC_ENVIRONMENT_SCOPE(false)

#define RBC_ENVIRONMENT_SCOPE(own)                                                     \
    __attribute__((cleanup(rbc_environment_restore), unused)) const bool rbc_was_own = \
        rbc_environment_switch(own)

/* Returns whether ours was in force. */
bool rbc_environment_switch(bool own);

static inline void rbc_environment_restore(const bool *was_own)
{
    rbc_environment_switch(*was_own);
}

#endif
