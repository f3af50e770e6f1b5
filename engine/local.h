/* Locals that are released as their block ends, so that RBC_TRY can leave it at any point. */
#ifndef RBC_ENGINE_LOCAL_H
#define RBC_ENGINE_LOCAL_H

#include "rbc/base/big_number.h"
#include "rbc/base/text.h"
#include "rbc/model/demand.h"

#define RBC_LOCAL_TEXT(name) RBC_LOCAL(rbc_text_clear) rbc_text name = {0}

static inline void rbc_fraction_clear(mpq_t *fraction)
{
    mpq_clear(*fraction);
}

/* It starts as 0. */
#define RBC_LOCAL_FRACTION(name)              \
    RBC_LOCAL(rbc_fraction_clear) mpq_t name; \
    mpq_init(name)

static inline void rbc_demand_release(rbc_demand **demand)
{
    rbc_demand_destroy(*demand);
}

#define RBC_LOCAL_DEMAND(name) RBC_LOCAL(rbc_demand_release) rbc_demand *(name) = NULL

#endif
