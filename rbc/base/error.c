#include "rbc/base/error.h"

#include "rbc/base/environment.h"

#include <stdarg.h>
#include <stdio.h>

void rbc_error_set(rbc_error *err, const char *format, ...)
{
    if (!err)
        return;
    rbc_error text; /* an argument may be the message that this one replaces */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    *err = text;
}

void rbc_note(const rbc_notes *notes, const char *format, ...)
{
    if (!notes || !notes->write)
        return;
    rbc_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    RBC_HOST_ENVIRONMENT;
    notes->write(notes->context, text.message);
}
