/* A line of an MPS file as its fields, by blanks or by the fixed positions. */
#ifndef RBC_IO_MIP_MPS_CARD_H
#define RBC_IO_MIP_MPS_CARD_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    RBC_MPS_NAME,
    RBC_MPS_OBJSENSE,
    RBC_MPS_OBJNAME,
    RBC_MPS_ROWS, /* from here to RBC_MPS_BOUNDS, cards may have fixed positions */
    RBC_MPS_COLUMNS,
    RBC_MPS_RHS,
    RBC_MPS_RANGES,
    RBC_MPS_BOUNDS,
    RBC_MPS_ENDATA,
    RBC_MPS_UNSUPPORTED
} rbc_mps_section;

typedef struct {
    const char *word;
    rbc_mps_section section;
    const char *feature; /* of an unsupported one */
} rbc_mps_heading;

enum { RBC_MPS_FIELDS = 6 };

typedef struct {
    char *fields[RBC_MPS_FIELDS + 1]; /* one more, to show that there are too many */
    size_t lengths[RBC_MPS_FIELDS + 1];
    int count;
    bool indented;
} rbc_mps_card;

/* Both leave the line as it is. A comment or an empty line has no fields. */
rbc_mps_card rbc_mps_split_free(char *line);
/* False if the line does not keep to the positions. A column's name may be an empty field. */
bool rbc_mps_split_fixed(char *line, rbc_mps_section section, rbc_mps_card *card);

/* Ends each field with a zero byte, in its line. */
void rbc_mps_terminate(rbc_mps_card *card);

/* The heading that a card of free fields is, if it stands in `section`; or NULL for data. */
const rbc_mps_heading *rbc_mps_heading_of(const rbc_mps_card *card, rbc_mps_section section);

#endif
