#include "base/alloc.h"

#include "base/diag.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *checked(void *block) {
    if (!block) {
        diag("out of memory");
        _exit(EXIT_FAILURE);
    }
    return block;
}

void *xcalloc(size_t count, size_t size) {
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xreallocarray(void *old, size_t count, size_t size) {
    return checked(reallocarray(old, MAX(count, 1), MAX(size, 1)));
}

char *xstrdup(const char *text) {
    return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length) {
    return checked(strndup(text, length));
}

char *xasprintf(const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? nullptr : text);
}

void *grow_for_append(void *array, size_t count, size_t size) {
    return powerof2(count) ? xreallocarray(array, count * 2, size) : array;
}

void free_pointer(void *pointer_to_pointer) {
    free(*(void **)pointer_to_pointer);
}

void close_descriptor(const int *fd) {
    if (*fd >= 0)
        close(*fd);
}
