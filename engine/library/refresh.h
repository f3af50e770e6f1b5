/* Brings a library up to date with its catalogue. */
#ifndef RBC_ENGINE_LIBRARY_REFRESH_H
#define RBC_ENGINE_LIBRARY_REFRESH_H

#include "engine/library/library_build.h"

/* Studies the demands of the library at `options->path` again, and puts their cases in the place of
 * the old ones. That is one transaction, which a cancellation prevents. No demand is dropped. */
rbc_status rbc_library_refresh(const rbc_catalog *catalog, const rbc_build_options *options,
                               rbc_build_report *report, bool *is_saved, rbc_error *err);

#endif
