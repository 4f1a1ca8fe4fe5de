// The ioctls of terminals, files, sockets and block devices.
// build: tests/differential/build
// older32: ioctl.*, (SIOC.IFMAP|SIOCGIFCONF|BLK\w+|HDIO_GETGEO),
// strace does not know that these two return a descriptor.
// mask: (?:TIOCGPTPEER|SIOCGSKNS).* = 0(.*)
#include "tests/programs/probe.h"

#include <linux/blkpg.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/sockios.h>

static void try_request(long file, unsigned long request) {
    FAKE(0, ioctl, file, HIGH(request), pattern(260));
    FAKE(-ENOTTY, ioctl, file, request, zeros(260));
}

static void terminals(long file) {
    EACH(request, 0x5401, 0x5460)
        try_request(file, request);
    EACH_OF(request, 0x802c542a, 0x402c542b, 0x402c542c, 0x402c542d, 0x80045430, 0x40045431,
            0x80045432, 0x40045436)
        try_request(file, request);
    EACH_OF(request, 0x80045438, 0x80045439, 0x80045440, 0x80285442, 0xc0285443)
        try_request(file, request);
    EACH(i, 0, 3) {
        FAKE(0, ioctl, file, TCXONC, i);
        FAKE(0, ioctl, file, TCFLSH, i);
    }
    EACH(i, 0, 31)
        FAKE(0, ioctl, file, TCSETS,
             with(with(zeros(36), 8, 4, (i & 15) | (i & 16) << 8), 16, 1, i));
    FAKE(0, ioctl, file, TCGETS, ones(36));
    FAKE(0, ioctl, file, TIOCMGET, ones(4));
    CALL(ioctl, file, TCSETS, pattern(36));
    CALL(ioctl, file, TIOCGWINSZ, zeros(8));
    CALL(ioctl, file, FIONREAD, zeros(4));
    CALL(ioctl, file, FIONBIO, INTS(1));
}

static void files(long file) {
    EACH_OF(request, FIBMAP, FIGETBSZ, FICLONE, FICLONERANGE, FIFREEZE, FITHAW, FITRIM,
            FS_IOC_FSGETXATTR)
        try_request(file, request);
    EACH_OF(request, FS_IOC_FSSETXATTR, FS_IOC_GETFSLABEL, FS_IOC_SETFSLABEL, 0x80111500,
            0x80811501, 0xc0101502)
        try_request(file, request);
    EACH_OF(request, FS_IOC_GETFLAGS, FS_IOC_SETFLAGS, FS_IOC_GETVERSION, FS_IOC_SETVERSION,
            FS_IOC_SET_ENCRYPTION_POLICY, FS_IOC_GET_ENCRYPTION_NONCE)
        try_request(file, request);
    FAKE(0, ioctl, file, FS_IOC_GETFLAGS, ones(4));
    FAKE(0, ioctl, file, 0x80111500, BYTES("\4abcdefghijklmnop"));
    BOTH(ioctl, file, FS_IOC_FIEMAP, with(with(ones(144), 20, 4, 2), 72, 4, 0));
    BOTH(ioctl, file, FIDEDUPERANGE, with(with(pattern(120), 16, 8, 3), 24, 8, file));
}

static void sockets(long file) {
    EACH(request, 0x8901, 0x89b1) {
        if (request != SIOCGIFCONF)
            try_request(file, request);
    }
    FAKE(0, ioctl, file, SIOCGIFFLAGS, ones(40));
    EACH_OF(kind, 1, 3, 7, 32, 768, 772, 776, 0xfffe)
        FAKE(0, ioctl, file, SIOCGIFHWADDR, with(pattern(40), 16, 2, kind));
    void *address = with(with(zeros(80), 0, 2, 'l' | 'o' << 8), 16, 8, 0x100007f00000002);
    BOTH(ioctl, file, SIOCGIFADDR, address);
    EACH_OF(list, address, NULL) {
        void *request = LONGS(BY_ABI(80, 64), list);
        FAKE(-EINVAL, ioctl, file, SIOCGIFCONF, request);
        FAKE(0, ioctl, file, SIOCGIFCONF, request);
        fake_writes(request, INTS(BY_ABI(40, 32)), 4);
    }
}

static void blocks(long file) {
    EACH(request, 0x125d, 0x127f)
        try_request(file, request);
    EACH_OF(request, 0x301, BLKBSZGET, BLKBSZSET, BLKGETSIZE64, BLKGETDISKSEQ, 0x80041284,
            0x80041285, 0xc0101282)
        try_request(file, request);
    if (BY_ABI(true, false))
        try_request(file, 0xc0481273);
    EACH(operation, 1, 3)
        FAKE(0, ioctl, file, BLKPG, DATA(struct blkpg_ioctl_arg, operation, 0, 1, pattern(152)));
}

static void probe(void) {
    long file = SETUP(open, "file", O_RDWR | O_CREAT, 0600);
    terminals(file);
    files(file);
    sockets(file);
    blocks(file);
    EACH(direction, 0, 3)
        try_request(file, (unsigned long)direction << 30 | 0x8de01);
    EXTREMES(NR_ioctl);
}
