/* What a cell's format says of its number (ECMA-376, part 1, sections 18.8.30 and 18.8.31). */
#ifndef RBC_IO_XLSX_NUMBER_STYLE_H
#define RBC_IO_XLSX_NUMBER_STYLE_H

#include "rbc/io/cell/unit.h"

typedef enum { RBC_SHOWN_PLAIN, RBC_SHOWN_PERCENT, RBC_SHOWN_TIME, RBC_SHOWN_DATE } rbc_shown_as;

typedef struct {
    rbc_shown_as shown_as;
    char currency[RBC_UNIT_ROOM], unit[RBC_UNIT_ROOM]; /* or "" */
    bool is_struck;                                    /* through, by the cell's font */
} rbc_number_style;

rbc_number_style rbc_style_of_format(const char *code);
rbc_number_style rbc_style_of_built_in(long id);

#endif
