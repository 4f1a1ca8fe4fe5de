// Extended attributes.
#include "syscalls/description.h"

UNDECODED(setxattr, CLASS_FILE, 5);
UNDECODED(lsetxattr, CLASS_FILE, 5);
UNDECODED(fsetxattr, CLASS_DESC, 5);
UNDECODED(getxattr, CLASS_FILE, 4);
UNDECODED(lgetxattr, CLASS_FILE, 4);
UNDECODED(fgetxattr, CLASS_DESC, 4);
UNDECODED(listxattr, CLASS_FILE, 3);
UNDECODED(llistxattr, CLASS_FILE, 3);
UNDECODED(flistxattr, CLASS_DESC, 3);
UNDECODED(removexattr, CLASS_FILE, 2);
UNDECODED(lremovexattr, CLASS_FILE, 2);
UNDECODED(fremovexattr, CLASS_DESC, 2);
UNDECODED(setxattrat, CLASS_FILE | CLASS_DESC, 6);
UNDECODED(getxattrat, CLASS_FILE | CLASS_DESC, 6);
UNDECODED(listxattrat, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(removexattrat, CLASS_FILE | CLASS_DESC, 4);
UNDECODED(file_getattr, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(file_setattr, CLASS_FILE | CLASS_DESC, 5);
