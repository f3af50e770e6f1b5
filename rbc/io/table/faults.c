#include "rbc/io/table/faults.h"

#include <inttypes.h>

rbc_status rbc_faults_add(rbc_faults *faults, int kind, rbc_status status, const rbc_error *fault)
{
    if (status != RBC_ERR_INPUT && status != RBC_ERR_RANGE)
        return status;
    if (faults->count++ == 0)
        faults->status = status;
    int alike = 0;
    for (int k = 0; k < faults->listed_count; k++)
        alike += faults->kinds[k] == kind;
    if (alike < RBC_FAULTS_OF_A_KIND && faults->listed_count < RBC_LISTED_FAULTS) {
        faults->kinds[faults->listed_count] = kind;
        faults->listed[faults->listed_count++] = *fault;
    }
    return RBC_OK;
}

rbc_status rbc_faults_report(const rbc_faults *faults, const rbc_notes *notes, rbc_error *err)
{
    if (faults->count == 0)
        return RBC_OK;
    for (int k = 1; k < faults->listed_count; k++)
        rbc_note(notes, "another fault: %s", faults->listed[k].message);
    if (faults->count > faults->listed_count)
        rbc_note(notes, "%" PRId64 " more such faults are not listed",
                 faults->count - faults->listed_count);
    return rbc_fail(err, faults->status, "%s", faults->listed[0].message);
}
