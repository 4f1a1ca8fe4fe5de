#include "tracer/descriptors/handles.h"

#include "base/alloc.h"
#include "base/buffer.h"

#include <stdlib.h>
#include <utlist.h>

enum { NAME_BUCKETS = 1 << 16 };

static uint32_t *name_count(struct handles *handles, const char *name, size_t length) {
    return &handles->name_counts[hash_name(name, length) % NAME_BUCKETS];
}

static void count_names(struct handles *handles, const char *path, int change) {
    while (*path == '/') {
        const char *name = path + 1;
        path = strchrnul(name, '/');
        *name_count(handles, name, (size_t)(path - name)) += (uint32_t)change;
    }
}

struct handle *handle_new(struct handles *handles, const struct file *file) {
    if (!file)
        return nullptr;
    struct handle *handle = xreallocarray(nullptr, 1, sizeof *handle);
    *handle = (struct handle){.file = file, .references = 1};
    DL_PREPEND(handles->fresh, handle);
    return handle;
}

struct handle *handle_share(struct handle *handle) {
    if (handle)
        handle->references++;
    return handle;
}

void handle_release(struct handles *handles, struct handle *handle) {
    if (!handle || --handle->references > 0)
        return;
    if (handle->indexed) {
        count_names(handles, handle->file->path, -1);
        DL_DELETE(handles->indexed, handle);
    } else {
        DL_DELETE(handles->fresh, handle);
    }
    free(handle);
}

void handle_set_file(struct handles *handles, struct handle *handle, const struct file *file) {
    if (handle->indexed) {
        count_names(handles, handle->file->path, -1);
        count_names(handles, file->path, 1);
    }
    handle->file = file;
}

static void index_fresh(struct handles *handles) {
    if (!handles->name_counts)
        handles->name_counts = xcalloc(NAME_BUCKETS, sizeof *handles->name_counts);
    struct handle *handle;
    DL_FOREACH(handles->fresh, handle) {
        count_names(handles, handle->file->path, 1);
        handle->indexed = true;
    }
    DL_CONCAT(handles->indexed, handles->fresh);
    handles->fresh = nullptr;
}

struct last_name {
    const char *text;
    size_t length;
};

static struct last_name last_name(const char *path) {
    size_t end = strlen(path);
    while (end > 0 && path[end - 1] == '/')
        end--;
    const char *slash = memrchr(path, '/', end);
    const char *name = slash ? slash + 1 : path;
    return (struct last_name){name, (size_t)(path + end - name)};
}

static bool may_be_in_use(struct handles *handles, struct given_path path) {
    index_fresh(handles);
    struct last_name name = last_name(path.text);
    return *name_count(handles, name.text, name.length) > 0;
}

// What follows `place` in the file's path; null unless the file is at or below it.
static const char *path_below(const struct file *file, const struct buffer *place) {
    if (strncmp(file->path, place->data, place->length) != 0)
        return nullptr;
    const char *rest = file->path + place->length;
    return *rest == '/' || (*rest == '\0' && !file->deleted) ? rest : nullptr;
}

static bool is_in_use(const struct handles *handles, const struct buffer *place) {
    const struct handle *handle;
    DL_FOREACH(handles->indexed, handle)
        if (path_below(handle->file, place))
            return true;
    return false;
}

// Open files go by their real paths, and the program may have come through symbolic links. The call
// may be long over, so the file system is asked only when the open files do not vouch for the way.
static void resolve(const struct handles *handles, struct given_path path, struct buffer *into) {
    struct last_name name = last_name(path.text);
    if (strcmp(path.start, "/") != 0)
        buffer_append_text(into, path.start);
    size_t start_length = into->length;
    for (const char *part = path.text, *end; part < name.text; part = end + 1) {
        end = strchr(part, '/');
        if (end > part && strncmp(part, "./", 2) != 0) {
            buffer_append_char(into, '/');
            buffer_append(into, part, (size_t)(end - part));
        }
    }
    const char *directory = buffer_text(into);
    if (into->length > start_length && !is_in_use(handles, into)) {
        AUTO_FREE char *real = realpath(directory, nullptr);
        if (real) {
            into->length = 0;
            buffer_append_text(into, real[1] ? real : "");
        }
    }
    buffer_append_char(into, '/');
    buffer_append(into, name.text, name.length);
    buffer_text(into);
}

static void mark_deleted(struct handles *handles, struct handle *handle) {
    struct file file = *handle->file;
    file.deleted = true;
    handle_set_file(handles, handle, files_intern(&handles->files, &file));
}

static void move(struct handles *handles, struct handle *handle, struct buffer *place,
                 const char *rest) {
    size_t length = place->length;
    buffer_append_text(place, rest);
    struct file file = *handle->file;
    file.path = buffer_text(place);
    handle_set_file(handles, handle, files_intern(&handles->files, &file));
    place->length = length;
}

void handles_unlink(struct handles *handles, struct given_path path) {
    if (!may_be_in_use(handles, path))
        return;
    AUTO_BUFFER struct buffer place = {};
    resolve(handles, path, &place);
    struct handle *handle;
    DL_FOREACH(handles->indexed, handle)
        if (strcmp(handle->file->path, place.data) == 0)
            mark_deleted(handles, handle);
}

void handles_rename(struct handles *handles, struct given_path from, struct given_path to,
                    bool exchange) {
    if (!may_be_in_use(handles, from) && !may_be_in_use(handles, to))
        return;
    AUTO_BUFFER struct buffer old_place = {};
    AUTO_BUFFER struct buffer new_place = {};
    resolve(handles, from, &old_place);
    resolve(handles, to, &new_place);
    struct handle *handle;
    DL_FOREACH(handles->indexed, handle) {
        const char *moved = path_below(handle->file, &old_place);
        const char *displaced = path_below(handle->file, &new_place);
        if (moved)
            move(handles, handle, &new_place, moved);
        else if (displaced && exchange)
            move(handles, handle, &old_place, displaced);
        else if (displaced && *displaced == '\0')
            mark_deleted(handles, handle);
    }
}

void handles_free(struct handles *handles) {
    files_free(&handles->files);
    free(handles->name_counts);
}
