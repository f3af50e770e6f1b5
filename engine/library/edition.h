/* An edition is a digest of all that a catalogue says, whatever the order of its rows and columns.
 */
#ifndef RBC_ENGINE_LIBRARY_EDITION_H
#define RBC_ENGINE_LIBRARY_EDITION_H

#include "cases/store/casebase.h"
#include "rbc/model/catalog.h"

uint64_t rbc_catalog_edition(const rbc_catalog *catalog);

/* Lists the catalogue's components and resources in the order that their names have in the case
 * base. False if it lacks some. */
bool rbc_order_of_names(const rbc_casebase *base, const rbc_catalog *catalog, int32_t *components,
                        int32_t *resources);

/* Releases up to 0.2.0 digested the order too. This gives `edition` to what they learnt on the same
 * catalogue, in the order that it has now or that the case base's names have, and sets the case
 * base's `former_edition`. */
rbc_status rbc_edition_migrate(rbc_casebase *base, const rbc_catalog *catalog, uint64_t edition,
                               rbc_error *err);

#endif
