/* A page of HTML that needs no other file, no network and no script. It is well-formed XML too. */
#ifndef RBC_ENGINE_REPORT_HTML_H
#define RBC_ENGINE_REPORT_HTML_H

#include "rbc/base/text.h"

enum { RBC_HTML_COLOURS = 8 }; /* the classes c0, c1 and so on */

/* Its style bears only on what lies between these two, so a notebook can take both into its page.
 */
void rbc_html_begin(rbc_text *out, const char *title);
void rbc_html_end(rbc_text *out);

static inline void rbc_html_text(rbc_text *out, const char *text)
{
    rbc_text_add_name(out, RBC_ESCAPE_XML, text);
}

/* As in <h3>text</h3>. */
void rbc_html_element(rbc_text *out, const char *tag, const char *text);

#endif
