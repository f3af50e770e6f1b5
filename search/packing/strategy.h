/* Gives the parts of a packing their turns, each time with more effort. */
#ifndef RBC_SEARCH_PACKING_STRATEGY_H
#define RBC_SEARCH_PACKING_STRATEGY_H

#include "search/packing/packer.h"

/* Runs until the packer is halted, or returns why it has given up. The pool may hold advice. */
const char *rbc_packer_run(rbc_packer *packer);

#endif
