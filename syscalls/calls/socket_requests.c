// The ioctls of sockets and network interfaces.
#include "syscalls/calls/ioctl.h"
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/network.h"

#include <linux/if_arp.h>

enum { NAME_SIZE = 16, ADDRESS_SIZE = 16, LINK_ADDRESS_ROOM = 14 };
#define REQUEST_SIZE SIZES(40, 32)

static FLAGS(interface_flags, 2, "IFF_???", NAMED(IFF_UP, 0x1), NAMED(IFF_BROADCAST, 0x2),
             NAMED(IFF_DEBUG, 0x4), NAMED(IFF_LOOPBACK, 0x8), NAMED(IFF_POINTOPOINT, 0x10),
             NAMED(IFF_NOTRAILERS, 0x20), NAMED(IFF_RUNNING, 0x40), NAMED(IFF_NOARP, 0x80),
             NAMED(IFF_PROMISC, 0x100), NAMED(IFF_ALLMULTI, 0x200), NAMED(IFF_MASTER, 0x400),
             NAMED(IFF_SLAVE, 0x800), NAMED(IFF_MULTICAST, 0x1000), NAMED(IFF_PORTSEL, 0x2000),
             NAMED(IFF_AUTOMEDIA, 0x4000), NAMED(IFF_DYNAMIC, 0x8000));
static RECORD(interface_address, ADDRESS_SIZE, decode_socket_address);
static STRUCT(interface_map, SIZES(24, 16), MEMBER(mem_start, xlong, 0),
              MEMBER(mem_end, xlong, 8, .offset32 = 4),
              MEMBER(base_addr, xshort, 16, .offset32 = 8), MEMBER(irq, xchar, 18, .offset32 = 10),
              MEMBER(dma, xchar, 19, .offset32 = 11), MEMBER(port, xchar, 20, .offset32 = 12));

static size_t link_address_size(uint64_t kind) {
    static const struct {
        uint16_t kind;
        uint8_t size;
    } sizes[] = {{ARPHRD_NETROM, 7},
                 {ARPHRD_ETHER, 6},
                 {ARPHRD_AX25, 7},
                 {ARPHRD_IEEE802, 6},
                 {ARPHRD_ARCNET, 1},
                 {ARPHRD_DLCI, 2},
                 {ARPHRD_EUI64, 8},
                 {ARPHRD_ROSE, 5},
                 {ARPHRD_X25, 5},
                 {ARPHRD_MCTP, 1},
                 {ARPHRD_TUNNEL, 4},
                 {ARPHRD_LOOPBACK, 6},
                 {ARPHRD_LOCALTLK, 1},
                 {ARPHRD_FDDI, 6},
                 {ARPHRD_SIT, 4},
                 {ARPHRD_IPDDP, 4},
                 {ARPHRD_IPGRE, 4},
                 {ARPHRD_PIMREG, 4},
                 {ARPHRD_HIPPI, 6},
                 {ARPHRD_IRDA, 4},
                 {ARPHRD_IEEE80211, 6},
                 {ARPHRD_IEEE80211_PRISM, 6},
                 {ARPHRD_IEEE80211_RADIOTAP, 6},
                 {ARPHRD_IEEE802154, 8},
                 {ARPHRD_IEEE802154_MONITOR, 8},
                 {ARPHRD_PHONET, 1},
                 {ARPHRD_PHONET_PIPE, 1},
                 {ARPHRD_CAIF, 1},
                 {ARPHRD_6LOWPAN, 8},
                 {ARPHRD_VSOCKMON, 8}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i].kind == kind)
            return sizes[i].size;
    return LINK_ADDRESS_ROOM;
}

static void decode_link_address(struct decoder *decoder, struct bytes address) {
    uint64_t kind = load(address.data, sizeof(uint16_t));
    const char *bytes = address.data + sizeof(uint16_t);
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "sa_family", &type_hardware_kind, kind);
    label(decoder, "sa_data");
    open_spelling(decoder, bytes, LINK_ADDRESS_ROOM, 0);
    spell_hardware_address(decoder, bytes, link_address_size(kind));
    emit_mark(decoder, VALUE_END);
}
static RECORD(link_address, ADDRESS_SIZE, decode_link_address);

static const struct field name_member[] = {MEMBER(ifr_name, string, 0, .length = NAME_SIZE), {}};

// Defines type_given_NAME, and type_asked_NAME for the request that the kernel answers.
#define GIVEN(name, ...)                                                                           \
    static STRUCT(given_##name, REQUEST_SIZE, MEMBER(ifr_name, string, 0, .length = NAME_SIZE),    \
                  MEMBER(ifr_##name, __VA_ARGS__))
#define ASKED(name, ...)                                                                           \
    static const struct field name##_member[] = {MEMBER(ifr_##name, __VA_ARGS__), {}};             \
    EXCHANGED(asked_##name, 40, name_member, name##_member, .size32 = 32)
#define SETTING(name, ...)                                                                         \
    GIVEN(name, __VA_ARGS__);                                                                      \
    ASKED(name, __VA_ARGS__)
SETTING(flags, interface_flags, NAME_SIZE);
SETTING(addr, interface_address, NAME_SIZE);
SETTING(dstaddr, interface_address, NAME_SIZE);
SETTING(broadaddr, interface_address, NAME_SIZE);
SETTING(netmask, interface_address, NAME_SIZE);
SETTING(metric, int, NAME_SIZE);
SETTING(mtu, int, NAME_SIZE);
SETTING(hwaddr, link_address, NAME_SIZE);
SETTING(slave, string, NAME_SIZE, .length = NAME_SIZE);
SETTING(qlen, int, NAME_SIZE);
SETTING(map, interface_map, NAME_SIZE);
GIVEN(newname, string, NAME_SIZE, .length = NAME_SIZE);
ASKED(ifindex, int, NAME_SIZE);
EXCHANGED(asked_name, 40, ifindex_member, name_member, .size32 = 32);
static STRUCT(bridge_port, REQUEST_SIZE, MEMBER(ifr_ifindex, interface, NAME_SIZE));
static TYPE(bridge_name, .kind = TYPE_STRING, .size = NAME_SIZE + 1);

static void decode_list_size(struct decoder *decoder, int64_t size) {
    int64_t unit = (int64_t)type_size(&type_given_addr, decoder->call->abi);
    emit_number(decoder, RADIX_SIGNED, (uint64_t)size);
    if (size <= 0 || size % unit)
        return;
    emit_mark(decoder, VALUE_COMMENT);
    emit_number(decoder, RADIX_SIGNED, (uint64_t)(size / unit));
    emit_syntax(decoder, " * sizeof(struct ifreq)");
    emit_mark(decoder, VALUE_END);
}

static void follow_interfaces(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *before = fetch_given(decoder, address, 2 * word_size(decoder));
    if (!before)
        return;
    const char *after = fetch_returned(decoder, address, 2 * word_size(decoder));
    int room = (int)load(before, sizeof(int));
    int size = after ? (int)load(after, sizeof(int)) : room;
    uint64_t list = load_word(decoder, before, 1);
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "ifc_len");
    // Without a list, the call only reports the size.
    decode_list_size(decoder, list ? room : size);
    if (list && size != room) {
        emit_mark(decoder, VALUE_CHANGED);
        decode_list_size(decoder, size);
    }
    label(decoder, "ifc_buf");
    if (after && size >= 0)
        decode_array(decoder, &type_given_addr, list,
                     (size_t)size / type_size(&type_given_addr, decoder->call->abi));
    else
        emit_address(decoder, list);
    emit_mark(decoder, VALUE_END);
}
static POINTER(interfaces, follow_interfaces, .size = SIZES(16, 8));

#define GETS(name) ARGS(UPDATED(argp, asked_##name))
#define SETS(name) ARGS(IN(argp, given_##name))

const struct commands socket_requests = {
    .more = &block_requests,
    COMMANDS(
        COMMAND(FIOSETOWN, 0x8901, ARGS(IN(argp, int))),
        COMMAND(SIOCSPGRP, 0x8902, ARGS(IN(argp, int))),
        COMMAND(SIOCSIFENCAP, 0x8926, ARGS(IN(argp, int))),
        COMMAND(FIOGETOWN, 0x8903, ARGS(OUT(argp, int))),
        COMMAND(SIOCGPGRP, 0x8904, ARGS(OUT(argp, int))),
        COMMAND(SIOCATMARK, 0x8905, ARGS(OUT(argp, int))),
        COMMAND(SIOCGIFENCAP, 0x8925, ARGS(OUT(argp, int))),
        COMMAND(SIOCOUTQNSD, 0x894b, ARGS(OUT(argp, int))),
        COMMAND(SIOCGIFNAME, 0x8910, GETS(name)),
        COMMAND(SIOCGIFCONF, 0x8912, ARGS(UPDATED(argp, interfaces))),
        COMMAND(SIOCGIFFLAGS, 0x8913, GETS(flags)), COMMAND(SIOCSIFFLAGS, 0x8914, SETS(flags)),
        COMMAND(SIOCGIFADDR, 0x8915, GETS(addr)), COMMAND(SIOCSIFADDR, 0x8916, SETS(addr)),
        COMMAND(SIOCGIFDSTADDR, 0x8917, GETS(dstaddr)),
        COMMAND(SIOCSIFDSTADDR, 0x8918, SETS(dstaddr)),
        COMMAND(SIOCGIFBRDADDR, 0x8919, GETS(broadaddr)),
        COMMAND(SIOCSIFBRDADDR, 0x891a, SETS(broadaddr)),
        COMMAND(SIOCGIFNETMASK, 0x891b, GETS(netmask)),
        COMMAND(SIOCSIFNETMASK, 0x891c, SETS(netmask)),
        COMMAND(SIOCGIFMETRIC, 0x891d, GETS(metric)), COMMAND(SIOCSIFMETRIC, 0x891e, SETS(metric)),
        COMMAND(SIOCGIFMTU, 0x8921, GETS(mtu)), COMMAND(SIOCSIFMTU, 0x8922, SETS(mtu)),
        COMMAND(SIOCGIFHWADDR, 0x8927, GETS(hwaddr)), COMMAND(SIOCSIFHWADDR, 0x8924, SETS(hwaddr)),
        COMMAND(SIOCGIFSLAVE, 0x8929, GETS(slave)), COMMAND(SIOCSIFSLAVE, 0x8930, SETS(slave)),
        COMMAND(SIOCGIFTXQLEN, 0x8942, GETS(qlen)), COMMAND(SIOCSIFTXQLEN, 0x8943, SETS(qlen)),
        COMMAND(SIOCGIFMAP, 0x8970, GETS(map)), COMMAND(SIOCSIFMAP, 0x8971, SETS(map)),
        COMMAND(SIOCSIFNAME, 0x8923, SETS(newname)), COMMAND(SIOCGIFINDEX, 0x8933, GETS(ifindex)),
        COMMAND(SIOCADDMULTI, 0x8931, SETS(hwaddr)), COMMAND(SIOCDELMULTI, 0x8932, SETS(hwaddr)),
        COMMAND(SIOCSIFHWBROADCAST, 0x8937, SETS(hwaddr)),
        COMMAND(SIOCBRADDBR, 0x89a0, ARGS(IN(argp, bridge_name))),
        COMMAND(SIOCBRDELBR, 0x89a1, ARGS(IN(argp, bridge_name))),
        COMMAND(SIOCBRADDIF, 0x89a2, ARGS(IN(argp, bridge_port))),
        COMMAND(SIOCBRDELIF, 0x89a3, ARGS(IN(argp, bridge_port))),
        COMMAND(SIOCGSKNS, 0x894c, RETURNS(new_fd), OPAQUE),
        COMMAND(SIOCGSTAMP_OLD, 0x8906, OPAQUE), COMMAND(SIOCGSTAMPNS_OLD, 0x8907, OPAQUE),
        COMMAND(SIOCGSTAMP_NEW, 0x80108906, OPAQUE), COMMAND(SIOCGSTAMPNS_NEW, 0x80108907, OPAQUE),
        COMMAND(SIOCADDRT, 0x890b, OPAQUE), COMMAND(SIOCDELRT, 0x890c, OPAQUE),
        COMMAND(SIOCRTMSG, 0x890d, OPAQUE), COMMAND(SIOCSIFLINK, 0x8911, OPAQUE),
        COMMAND(SIOCGIFMEM, 0x891f, OPAQUE), COMMAND(SIOCSIFMEM, 0x8920, OPAQUE),
        COMMAND(SIOCSIFPFLAGS, 0x8934, OPAQUE), COMMAND(SIOCGIFPFLAGS, 0x8935, OPAQUE),
        COMMAND(SIOCDIFADDR, 0x8936, OPAQUE), COMMAND(SIOCGIFCOUNT, 0x8938, OPAQUE),
        COMMAND(SIOCGIFBR, 0x8940, OPAQUE), COMMAND(SIOCSIFBR, 0x8941, OPAQUE),
        COMMAND(SIOCETHTOOL, 0x8946, OPAQUE), COMMAND(SIOCGMIIPHY, 0x8947, OPAQUE),
        COMMAND(SIOCGMIIREG, 0x8948, OPAQUE), COMMAND(SIOCSMIIREG, 0x8949, OPAQUE),
        COMMAND(SIOCWANDEV, 0x894a, OPAQUE), COMMAND(SIOCDARP, 0x8953, OPAQUE),
        COMMAND(SIOCGARP, 0x8954, OPAQUE), COMMAND(SIOCSARP, 0x8955, OPAQUE),
        COMMAND(SIOCDRARP, 0x8960, OPAQUE), COMMAND(SIOCGRARP, 0x8961, OPAQUE),
        COMMAND(SIOCSRARP, 0x8962, OPAQUE), COMMAND(SIOCADDDLCI, 0x8980, OPAQUE),
        COMMAND(SIOCDELDLCI, 0x8981, OPAQUE), COMMAND(SIOCGIFVLAN, 0x8982, OPAQUE),
        COMMAND(SIOCSIFVLAN, 0x8983, OPAQUE), COMMAND(SIOCBONDENSLAVE, 0x8990, OPAQUE),
        COMMAND(SIOCBONDRELEASE, 0x8991, OPAQUE), COMMAND(SIOCBONDSETHWADDR, 0x8992, OPAQUE),
        COMMAND(SIOCBONDSLAVEINFOQUERY, 0x8993, OPAQUE), COMMAND(SIOCBONDINFOQUERY, 0x8994, OPAQUE),
        COMMAND(SIOCBONDCHANGEACTIVE, 0x8995, OPAQUE), COMMAND(SIOCSHWTSTAMP, 0x89b0, OPAQUE),
        COMMAND(SIOCGHWTSTAMP, 0x89b1, OPAQUE), COMMAND(SIOCPROTOPRIVATE, 0x89e0, OPAQUE),
        COMMAND(SIOCDEVPRIVATE, 0x89f0, OPAQUE))};
