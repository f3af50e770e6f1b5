/* How internal code reports failures and remarks, since the library never prints. */
#ifndef RBC_BASE_ERROR_H
#define RBC_BASE_ERROR_H

#include "rbc/status.h"

#define RBC_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void rbc_error_set(rbc_error *err, const char *format, ...) RBC_PRINTF(2);

/* Macros, so that static analysis sees which status comes back. */
#define rbc_fail(err, status, ...) (rbc_error_set(err, __VA_ARGS__), (status))
#define rbc_no_memory(err) rbc_fail(err, RBC_ERR_MEMORY, "out of memory")

/* Returns from the calling function if the call fails. */
#define RBC_TRY(call)                   \
    do {                                \
        rbc_status tried_status = call; \
        if (tried_status != RBC_OK)     \
            return tried_status;        \
    } while (0)

/* Likewise as an expression, whose value is the `condition` after the call. It heads a loop. */
#define RBC_TRY_AND(call, condition) \
    __extension__({                  \
        RBC_TRY(call);               \
        condition;                   \
    })

/* Before a declaration: `clear` gets the variable's address as its block ends, however it ends.
 * The analyser does not see that call, and so takes memory for lost if the same file allocates it.
 */
#define RBC_LOCAL(clear) __attribute__((cleanup(clear)))

/* Receives remarks that are not errors, such as a skipped column. */
typedef struct {
    void (*write)(void *context, const char *note); /* NULL discards them */
    void *context;
} rbc_notes;

/* `notes` may be NULL. */
void rbc_note(const rbc_notes *notes, const char *format, ...) RBC_PRINTF(2);

#endif
