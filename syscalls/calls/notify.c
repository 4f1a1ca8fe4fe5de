// Watching files for changes.
#include "syscalls/description.h"

UNDECODED(inotify_init, CLASS_DESC, 0);
UNDECODED(inotify_add_watch, CLASS_FILE | CLASS_DESC, 3);
UNDECODED(inotify_rm_watch, CLASS_DESC, 2);
UNDECODED(inotify_init1, CLASS_DESC, 1);
UNDECODED(fanotify_init, CLASS_DESC, 2);
UNDECODED(fanotify_mark, CLASS_FILE | CLASS_DESC, 5);
