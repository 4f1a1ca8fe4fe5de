#include "base/diag.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void diag(const char *format, ...) {
    char message[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    // Messages quote names that the traced program chose.
    unsigned char before = 0;
    for (unsigned char *at = (unsigned char *)message; *at; before = *at++) {
        bool high_control = *at >= 0x80 && *at < 0xa0 && (before < 0x80 || before == 0xc2);
        if (iscntrl(*at) || high_control)
            *at = '?';
    }
    dprintf(STDERR_FILENO, "%s: %s\n", program_invocation_short_name, message);
}

bool fail(struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}
