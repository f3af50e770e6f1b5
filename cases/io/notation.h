/* Preferences as text. `b>a~c` puts b ahead of the tied a and c, `*` is the calibration label, and
 * `|` separates statements, as in `b>*|d>*|a>c`. Of labels that are left out nothing is known. */
#ifndef RBC_CASES_IO_NOTATION_H
#define RBC_CASES_IO_NOTATION_H

#include "cases/ranking/preferences.h"
#include "rbc/base/names.h"
#include "rbc/base/text.h"

/* Refuses a name that is there already or that the notation could not write. */
rbc_status rbc_labels_add(rbc_names *labels, const char *name, rbc_error *err);

/* Adds the labels that `text` names and that are new. */
rbc_status rbc_labels_collect(rbc_names *labels, const char *text, rbc_error *err);

rbc_status rbc_preferences_parse(const char *text, const rbc_names *labels, rbc_preferences out,
                                 rbc_error *err);

/* Writes the ranking that a score for each slot gives. */
void rbc_ranking_print(rbc_text *out, const float *scores, rbc_label_space space,
                       const rbc_names *labels);

#endif
