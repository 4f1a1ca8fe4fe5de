#include "tracer/stack/object.h"

#include "base/alloc.h"
#include "tracer/stack/debug_file.h"
#include "tracer/stack/go_table.h"
#include "tracer/stack/source.h"
#include "tracer/stack/stack.h"
#include "tracer/stack/symbols.h"

#include <stdlib.h>

struct contents {
    struct image *image;
    Dwarf_CFI *frame_table; // .eh_frame
    struct go_table go;
    bool names_loaded; // the rest costs more, so it waits until it is needed
    struct image *debug_image;
    struct symbols symbols;
    struct source *source;
};

void object_open(struct object *object, struct image *image) {
    if (!image)
        return;
    object->contents = NEW(struct contents);
    object->contents->image = image;
    object->contents->frame_table = dwarf_getcfi_elf(image->elf);
    go_table_load(&object->contents->go, image);
}

void object_close(struct object *object) {
    struct contents *contents = object->contents;
    if (!contents)
        return;
    source_free(contents->source);
    symbols_free(&contents->symbols);
    image_free(contents->debug_image);
    dwarf_cfi_end(contents->frame_table);
    image_free(contents->image);
    free(contents);
    object->contents = nullptr;
}

void object_destroy(struct object *object) {
    object_close(object);
    struct site *site = object->sites;
    HASH_CLEAR(hh, object->sites);
    for (struct site *next; site; site = next) {
        next = site->hh.next;
        for (uint32_t i = 0; i < site->location.frame_count; i++) {
            free((char *)site->location.frames[i].function);
            free((char *)site->location.frames[i].file);
        }
        free((struct source_frame *)site->location.frames);
        free(site);
    }
    free(object->path);
}

struct site *object_site(struct object *object, uint64_t key) {
    struct site *site;
    HASH_FIND(hh, object->sites, &key, sizeof key, site);
    if (!site) {
        site = NEW(struct site);
        site->key = key;
        site->object = object;
        HASH_ADD(hh, object->sites, key, sizeof key, site);
    }
    return site;
}

static void load_names(struct object *object, pid_t tid) {
    struct contents *contents = object->contents;
    if (contents->names_loaded)
        return;
    contents->names_loaded = true;
    AUTO_FREE char *debug_path = nullptr;
    GElf_Shdr header;
    if (!image_find_section(contents->image, ".debug_info", &header))
        contents->debug_image = debug_file_find(contents->image, object->path, tid, &debug_path);
    if (!object->omit_lines)
        contents->source = contents->debug_image
                               ? source_open(contents->debug_image, debug_path, tid)
                               : source_open(contents->image, object->path, tid);
    if (!symbols_load(&contents->symbols, contents->image, SHT_SYMTAB) &&
        !symbols_load(&contents->symbols, contents->debug_image, SHT_SYMTAB))
        symbols_load(&contents->symbols, contents->image, SHT_DYNSYM);
}

// A site's addresses as its file was linked.
struct place {
    uint64_t next;   // of the instruction that runs next
    uint64_t within; // in the one under way: a call may be the last of its function and its line
};

static bool find_place(const struct site *site, struct place *place) {
    const struct contents *contents = site->object->contents;
    bool past_call = !(site->key & STACK_INTERRUPTED);
    uint64_t offset = (site->key & ~STACK_INTERRUPTED) - past_call;
    if (!contents || !image_address_at(contents->image, offset, &place->within))
        return false;
    place->next = place->within + past_call;
    return true;
}

static struct step find_step(struct object *object, struct place place, pid_t tid) {
    struct contents *contents = object->contents;
    uint8_t word = contents->image->word_size;
    struct step step;
    // A handler returns to the restorer's first byte, which must not pass for the end of the
    // function before it.
    if (step_from_cfi(contents->frame_table, place.next, word, &step) && step.signal_frame) {
        step.from_table = true;
        return step;
    }
    if (step_from_signal_return(contents->image, place.next, &step))
        return step;
    if (step_from_cfi(contents->frame_table, place.within, word, &step)) {
        step.from_table = true;
        return step;
    }
    struct go_position go;
    if (go_table_find(&contents->go, place.within, &go))
        return go.frame_size < 0
                   ? (struct step){.outermost = true}
                   : step_ordinary(word, ORIGIN_STACK_POINTER, (int64_t)go.frame_size + word, 0);
    load_names(object, tid);
    if (contents->source &&
        step_from_cfi(source_frame_table(contents->source), place.within, word, &step))
        return step;
    struct symbol symbol = symbols_find(&contents->symbols, place.within);
    return step_from_code(contents->image, place.next, symbol.start, symbol.end);
}

bool site_find_step(struct site *site, pid_t tid) {
    struct place place;
    if (!site->has_step && find_place(site, &place)) {
        site->has_step = true;
        site->step = find_step(site->object, place, tid);
    }
    return site->has_step;
}

static void describe_go(const struct go_table *table, uint64_t address,
                        struct source_frames *frames) {
    struct go_position go;
    for (; address && frames->count < STACK_MAX_DEPTH && go_table_find(table, address, &go);
         address = go.inlined_at) {
        char *file = go.file ? xstrdup(go.file) : nullptr;
        APPEND(frames->items, frames->count,
               (struct source_frame){xstrdup(go.function), file, go.line});
        frames->function_start = go.function_start;
    }
}

static void find_frames(struct site *site, struct place place, pid_t tid,
                        struct source_frames *frames) {
    struct contents *contents = site->object->contents;
    load_names(site->object, tid);
    // A handler returns to the first byte of the restorer, which no call precedes.
    if (site_find_step(site, tid) && site->step.signal_frame &&
        symbols_find(&contents->symbols, place.next).start == place.next &&
        symbols_find(&contents->symbols, place.within).end != place.next)
        place.within = place.next;
    if (contents->source)
        source_describe(contents->source, place.within, frames);
    if (!frames->count)
        describe_go(&contents->go, place.within, frames);
    if (!frames->count)
        APPEND(frames->items, frames->count, (struct source_frame){});
    struct source_frame *real = &frames->items[frames->count - 1];
    struct symbol symbol = symbols_find(&contents->symbols, place.within);
    struct go_position go;
    // Go's symbols carry linker suffixes that its own tracebacks leave out.
    if (symbol.name && !(real->function && go_table_find(&contents->go, place.within, &go))) {
        free((char *)real->function);
        real->function = readable_name(symbol.name);
        frames->function_start = symbol.start;
    }
    if (real->function)
        site->location.function_offset = place.next - frames->function_start;
}

void site_describe(struct site *site, pid_t tid) {
    struct source_frames frames = {};
    struct place place;
    if (find_place(site, &place))
        find_frames(site, place, tid, &frames);
    else
        APPEND(frames.items, frames.count, (struct source_frame){});
    site->location.object = site->object->path;
    site->location.offset = site->key & ~STACK_INTERRUPTED;
    site->location.frames = frames.items;
    site->location.frame_count = frames.count;
}

bool site_distance_to_frame_index(const struct site *site, uint64_t *distance) {
    struct place place;
    GElf_Phdr segment;
    if (!find_place(site, &place) ||
        !image_find_segment(site->object->contents->image, PT_GNU_EH_FRAME, &segment))
        return false;
    *distance = segment.p_vaddr - place.next;
    return true;
}
