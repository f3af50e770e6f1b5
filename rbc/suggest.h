/* "Did you mean ...?" */
#ifndef RBC_SUGGEST_H
#define RBC_SUGGEST_H

#include <stddef.h>

/* The name nearest to a mistyped `word`, or NULL if none is close. Letter case is ignored. */
const char *rbc_suggest(const char *word, const char *const *names, size_t count);

#endif
