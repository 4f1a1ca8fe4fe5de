// Sandboxes, security modules and keys.
#include "syscalls/description.h"

UNDECODED(add_key, 0, 5);
UNDECODED(request_key, 0, 4);
UNDECODED(keyctl, 0, 5);
UNDECODED(landlock_create_ruleset, CLASS_DESC, 3);
UNDECODED(landlock_add_rule, CLASS_DESC, 4);
UNDECODED(landlock_restrict_self, CLASS_DESC, 2);
UNDECODED(lsm_get_self_attr, 0, 4);
UNDECODED(lsm_set_self_attr, 0, 4);
UNDECODED(lsm_list_modules, 0, 3);
