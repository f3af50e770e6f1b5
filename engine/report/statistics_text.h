/* A search's statistics, for programs and for people. */
#ifndef RBC_ENGINE_REPORT_STATISTICS_TEXT_H
#define RBC_ENGINE_REPORT_STATISTICS_TEXT_H

#include "rbc/base/text.h"
#include "search/statistics.h"

void rbc_text_add_statistics_json(rbc_text *out, const rbc_statistics *statistics);

/* One line, without its end. What is zero is left out. */
void rbc_text_add_statistics(rbc_text *out, const rbc_statistics *statistics);

#endif
