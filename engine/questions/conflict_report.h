/* A conflict as the table of rbc_result_conflict(). */
#ifndef RBC_ENGINE_QUESTIONS_CONFLICT_REPORT_H
#define RBC_ENGINE_QUESTIONS_CONFLICT_REPORT_H

#include "engine/questions/conflict.h"
#include "engine/rbc.h"

rbc_status rbc_conflict_report(const rbc_scenario *scenario, const rbc_conflict *conflict,
                               rbc_report **out, rbc_error *err);

#endif
