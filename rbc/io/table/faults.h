/* Gathers a file's faults, so that one run reports them all: up to a few of each kind. */
#ifndef RBC_IO_TABLE_FAULTS_H
#define RBC_IO_TABLE_FAULTS_H

#include "rbc/base/error.h"

#include <stdint.h>

enum { RBC_FAULTS_OF_A_KIND = 3, RBC_LISTED_FAULTS = 20 };

/* Starts as zeros. */
typedef struct {
    rbc_error listed[RBC_LISTED_FAULTS];
    int kinds[RBC_LISTED_FAULTS];
    int listed_count;
    int64_t count;
    rbc_status status; /* of the first */
} rbc_faults;

/* Records a fault of the input, and returns RBC_OK. Any other status is returned as it is. */
rbc_status rbc_faults_add(rbc_faults *faults, int kind, rbc_status status, const rbc_error *fault);

/* The first fault becomes the error, and the others notes. RBC_OK if there is none. */
rbc_status rbc_faults_report(const rbc_faults *faults, const rbc_notes *notes, rbc_error *err);

#endif
