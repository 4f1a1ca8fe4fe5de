// System V IPC, message queues, keys and security modules.
// build: tests/differential/build
// older32: ((shm|sem|msg)ctl|msgsnd|msgrcv|mq_(getsetattr|notify))\(
// older32: mq_open.*mq_flags|keyctl.*hashname
// strace runs unknown flags and the mode together.
// mask: ^(?:sem|msg)get\(.*0x8000000(\|?)000
#include "tests/programs/probe.h"

#define LONG_TEXT "0123456789abcdefghijklmnopqrstuvwxyz"

static void system_v(void) {
    enum { NEW_LAYOUT = 0x100 };
    FAKE(1, shmget, 1, PAGE, 21 << 26 | 04600);
    FAKE(1, shmget, 1, PAGE, 0x10000);
    FAKE(ARENA, shmat, 1, NULL, 0);
    if (BY_ABI(true, false)) {
        EXTREMES(NR_semop, NR_semtimedop);
        CALL(semop, -1, pattern(12), 2);
        CALL(semtimedop, -1, ARRAY(short, 1, -1, -1, 0, 0, 0, 0, 0, 1), 3, LONGS(1, 2));
    }
    FAKE(0, semtimedop_time64, 1, pattern(6), 1, QUADS(1, 2));
    void *message = memcpy(pattern(64), LONGS(-2), sizeof(long));
    CALL(msgsnd, -1, message, 40, 0);
    CALL(msgsnd, -1, at_edge(message, sizeof(long)), 3, 0);
    EACH_OF(result, 3, -ENOMSG)
        FAKE(result, msgrcv, 1, message, 8, -2, 0);
    EACH(command, 0, 21) {
        FAKE(0, shmctl, 1, command, pattern(120));
        FAKE(0, msgctl, 1, command, pattern(120));
        FAKE(0, semctl, 1, 2, command, pattern(120));
    }
    EACH(command, 0, 2) {
        BOTH(shmctl, 1, NEW_LAYOUT | command, zeros(120));
        BOTH(msgctl, 1, NEW_LAYOUT | command, ones(120));
        BOTH(semctl, 1, 2, NEW_LAYOUT | command, LONGS(zeros(120)));
    }
}

static void queues(long here) {
    FAKE(here, mq_open, LONG_TEXT, O_RDWR, 0600, pattern(64));
    FAKE(here, mq_open, "queue", O_CREAT, 0600, pattern(64));
    FAKE(here, mq_open, "queue", O_CREAT, 0600, LONGS(O_NONBLOCK, 1, 2, 3));
    FAKE(0, mq_unlink, LONG_TEXT);
    CALL(mq_timedsend, -1, LONG_TEXT, 36, 1, LONGS(1, 2));
    FAKE(0, mq_timedsend_time64, here, "text", 4, 1, QUADS(1, 2));
    EACH_OF(result, 2, -EAGAIN) {
        FAKE(result, mq_timedreceive, here, "text", 4, INTS(-1), LONGS(1, 2));
        FAKE(result, mq_timedreceive_time64, here, "text", 4, NULL, QUADS(1, 2));
    }
    FAKE(0, mq_notify, here, with(zeros(64), sizeof(long), 4, SIGUSR1));
    BOTH(mq_getsetattr, here, pattern(64), with(zeros(64), 0, 4, O_NONBLOCK));
    FAKE(0, mq_getsetattr, here, zeros(64), with(zeros(64), 0, 4, 1));
}

static void keys(void) {
    EACH(ring, -9, 0)
        FAKE(1, request_key, "user", "name", NULL, ring);
    FAKE(1, request_key, LONG_TEXT, LONG_TEXT, LONG_TEXT, 1);
    FAKE(1, add_key, LONG_TEXT, LONG_TEXT, LONG_TEXT, 4, -3);
    EACH(operation, 0, 33) {
        if (operation < 25 || operation > 27)
            FAKE(3, keyctl, operation, -1, -1, -1, -1);
        FAKE(3, keyctl, operation, LONG_TEXT, LONG_TEXT, 5, 0);
        FAKE(-ENOKEY, keyctl, operation, zeros(64), "text", HIGH(4), HIGH(-2));
    }
    EACH(ring, -1, 8)
        FAKE(0, keyctl, 14, ring);
    FAKE(0, keyctl, 20, 1, LONGS("abc", 3), 1, 0);
    EACH_OF(length, 0, 2)
        BOTH(keyctl, 23, INTS(1, -2, 3), "text", 4,
             with(with(pattern(64), 0, sizeof(long), WORD("sha1")), sizeof(long), 8,
                  WORD("info") | (uint64_t)length << 32));
    FAKE(2, keyctl, 23, INTS(1, 2, 3), "text", 4, LONGS("sha1", "info", 2, 0, 0, 0, 0, 0));
    BOTH(keyctl, 24, 1, 0, "enc=raw", pattern(56));
    FAKE(0, keyctl, 24, 1, 0, "enc=raw", with(zeros(56), 0, 4, -1));
    EACH(operation, 25, 28)
        EACH_OF(result, 2, -ENOKEY)
            FAKE(result, keyctl, operation, INTS(1, 3, 4, 0, 0, 0, 0, 0, 0, operation & 1),
                 "enc=raw", "input", "output");
    FAKE(3, keyctl, 31, ones(4), 4);
    FAKE(3, keyctl, 31, zeros(4), 2);
}

static void modules(long here) {
    EACH_OF(size, 7, 8, 16, 24, 32, 40, 48, 56)
        FAKE(here, landlock_create_ruleset, pattern(64), size, 0);
    FAKE(here, landlock_create_ruleset, ones(48), 48, 0);
    FAKE(here, landlock_create_ruleset, zeros(56), 56, 0);
    FAKE(here, landlock_create_ruleset, QUADS(1 << 30, 1 << 30, 1 << 30), 24, 0);
    EACH(flags, 1, 2)
        FAKE(here, landlock_create_ruleset, NULL, 0, flags);
    EACH(type, 0, 3)
        FAKE(0, landlock_add_rule, here, type, QUADS(1, here), 0);
    EACH(type, 1, 2)
        FAKE(0, landlock_add_rule, here, type, pattern(16), 0);
    void *contexts = QUADS(101, 0, 40, 4, 0x636261, 104, 1, 40, 8, -1);
    EACH(attribute, 99, 106)
        FAKE(0, lsm_set_self_attr, attribute, contexts, 40, 0);
    EACH_OF(size, 31, 32, 34)
        FAKE(0, lsm_set_self_attr, 100, contexts, size, 0);
    FAKE(0, lsm_set_self_attr, 100, pattern(80), 80, 0);
    EACH_OF(result, 0, 1, 2, 3, -E2BIG)
        EACH(flags, 0, 1) {
            void *size = INTS(100);
            FAKE(result, lsm_get_self_attr, 100, contexts, size, flags);
            fake_writes(size, INTS(80), 4);
        }
    uint64_t *ids = zeros(17 * sizeof *ids);
    EACH(i, 1, 16)
        ids[i] = 99 + i;
    EACH_OF(result, 17, 0, -E2BIG) {
        void *size = INTS(200);
        FAKE(result, lsm_list_modules, ids, size, 0);
        fake_writes(size, INTS(136), 4);
    }
    FAKE(2, lsm_list_modules, ids, INTS(8), 0);
}

static void probe(void) {
    long here = SETUP(open, ".", O_RDONLY);
    system_v();
    queues(here);
    keys();
    modules(here);
    EXTREMES(NR_shmget, NR_shmat, NR_shmdt, NR_shmctl, NR_semget, NR_semctl, NR_msgget, NR_msgsnd,
             NR_msgrcv, NR_msgctl, NR_mq_open, NR_mq_unlink, NR_mq_timedsend, NR_mq_timedreceive,
             NR_mq_notify, NR_mq_getsetattr, NR_add_key, NR_request_key, NR_keyctl,
             NR_landlock_create_ruleset, NR_landlock_add_rule, NR_landlock_restrict_self,
             NR_lsm_get_self_attr, NR_lsm_set_self_attr, NR_lsm_list_modules);
}
