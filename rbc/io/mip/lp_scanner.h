/* The words of an LP file, and which of them head a section. */
#ifndef RBC_IO_MIP_LP_SCANNER_H
#define RBC_IO_MIP_LP_SCANNER_H

#include "rbc/io/mip/mip_input.h"

typedef enum {
    RBC_SECTION_NONE,
    RBC_SECTION_MINIMIZE,
    RBC_SECTION_MAXIMIZE,
    RBC_SECTION_ROWS,
    RBC_SECTION_LAZY_ROWS,
    RBC_SECTION_MORE_ROWS, /* user cuts, and Xpress's delayed rows */
    RBC_SECTION_BOUNDS,
    RBC_SECTION_GENERAL, /* from here to RBC_SECTION_SEMI, lists of variables */
    RBC_SECTION_BINARY,
    RBC_SECTION_SEMI_INTEGER,
    RBC_SECTION_SEMI,
    RBC_SECTION_PARTIAL,
    RBC_SECTION_SCENARIO,
    RBC_SECTION_SOS,
    RBC_SECTION_NONLINEAR,
    RBC_SECTION_END
} rbc_lp_section;

/* Where the list that is being read has had its names so far. */
typedef enum { RBC_LIST_EMPTY, RBC_LIST_INDENTED, RBC_LIST_FLUSH } rbc_list_layout;

typedef struct {
    rbc_mip_input *in;
    const char *next; /* the next token, up to the end of its line; empty at the end of the file */
    bool starts_line;
    size_t indent; /* of that line */

    rbc_lp_section section;
    size_t heading_indent;
    bool heading_capitalised;
    rbc_list_layout layout;

    char word[RBC_MAX_NAME + 2]; /* a longer name is cut to one byte too many, and then refused */
} rbc_lp_scanner;

void rbc_lp_start(rbc_lp_scanner *s, rbc_mip_input *in);

/* Passes so many bytes, and the blanks and comments after them. */
void rbc_lp_skip(rbc_lp_scanner *s, size_t length);

static inline bool rbc_lp_at(const rbc_lp_scanner *s, const char *characters)
{
    return *s->next != '\0' && strchr(characters, *s->next);
}

/* Each copies the next token to `word` and returns its length, or 0 if it is of another kind. */
size_t rbc_lp_peek_number(rbc_lp_scanner *s);
size_t rbc_lp_peek_name(rbc_lp_scanner *s);
size_t rbc_lp_peek_label(rbc_lp_scanner *s); /* the length includes the colon */

/* The first character after so many bytes and any blanks, within the line. */
char rbc_lp_after(const rbc_lp_scanner *s, size_t length);

/* Whether the next word heads a section. No word is reserved, so that depends on the place. */
typedef enum {
    RBC_BETWEEN_STATEMENTS,
    RBC_BEFORE_VARIABLE, /* where one may come next */
    RBC_AFTER_TERM       /* where none can */
} rbc_lp_place;
bool rbc_lp_at_heading(rbc_lp_scanner *s, rbc_lp_place place);

/* Passes the heading that is next, and sets `section`. False if there is none. */
bool rbc_lp_enter_section(rbc_lp_scanner *s);

/* Passes a name in a list. */
void rbc_lp_skip_listed(rbc_lp_scanner *s, size_t length);

/* The section that the next words spell, whether or not they are a heading here. */
rbc_lp_section rbc_lp_next_section(const rbc_lp_scanner *s);

#endif
