// System V IPC and POSIX message queues.
#include "syscalls/description.h"

UNDECODED(shmget, CLASS_IPC, 3);
UNDECODED(shmat, CLASS_IPC | CLASS_MEMORY, 3);
UNDECODED(shmctl, CLASS_IPC, 3);
UNDECODED(semget, CLASS_IPC, 3);
UNDECODED(semop, CLASS_IPC, 3);
UNDECODED(semctl, CLASS_IPC, 4);
UNDECODED(shmdt, CLASS_IPC | CLASS_MEMORY, 1);
UNDECODED(msgget, CLASS_IPC, 2);
UNDECODED(msgsnd, CLASS_IPC, 4);
UNDECODED(msgrcv, CLASS_IPC, 5);
UNDECODED(msgctl, CLASS_IPC, 3);
UNDECODED(semtimedop, CLASS_IPC, 4);
UNDECODED(mq_open, CLASS_DESC, 4);
UNDECODED(mq_unlink, 0, 1);
UNDECODED(mq_timedsend, CLASS_DESC, 5);
UNDECODED(mq_timedreceive, CLASS_DESC, 5);
UNDECODED(mq_notify, CLASS_DESC, 2);
UNDECODED(mq_getsetattr, CLASS_DESC, 3);
UNDECODED(mq_timedreceive_time64, CLASS_DESC, 5);
UNDECODED(mq_timedsend_time64, CLASS_DESC, 5);
UNDECODED(semtimedop_time64, CLASS_IPC, 4);
