#include "sweep/trial.h"

#include "syscalls/names.h"

const struct keyword verdict_keywords[VERDICT_COUNT + 1] = {
    {"crash", 1 << VERDICT_CRASH},
    {"hang", 1 << VERDICT_HANG},
    {"silent-damage", 1 << VERDICT_SILENT_DAMAGE},
    {"warned", 1 << VERDICT_WARNED},
    {"ignored", 1 << VERDICT_IGNORED},
    {"reported", 1 << VERDICT_REPORTED},
    {"recovered", 1 << VERDICT_RECOVERED},
    {"not-reached", 1 << VERDICT_NOT_REACHED},
};

const char *verdict_name(enum verdict verdict) {
    return verdict_keywords[verdict].name;
}

const char *trial_fault_name(const struct trial *trial) {
    return trial->error == FAULT_SHORT ? "short" : errno_name(trial->error);
}

const struct frame *site_caller(const struct site *site) {
    return site->caller < site->frame_count ? &site->frames[site->caller] : nullptr;
}
