/* How `rbc library query` prints the report of rbc_library_query(). */
#ifndef RBC_ENGINE_LIBRARY_QUERY_PRINT_H
#define RBC_ENGINE_LIBRARY_QUERY_PRINT_H

#include "engine/report/print.h"

/* Fits rbc_report.print. What the report owns is the demand's name. */
void rbc_print_query(const rbc_report *query, int format, rbc_text *out);

#endif
