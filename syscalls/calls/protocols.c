// The kinds of socket, and the protocols of each address family.
#include "syscalls/calls/network.h"
#include "syscalls/calls/spelling.h"

#include <sys/socket.h>

ENUM(socket_kind, 4, "SOCK_???", NAMED(SOCK_STREAM, 1), NAMED(SOCK_DGRAM, 2), NAMED(SOCK_RAW, 3),
     NAMED(SOCK_RDM, 4), NAMED(SOCK_SEQPACKET, 5), NAMED(SOCK_DCCP, 6), NAMED(SOCK_PACKET, 10));
ENUM(ip_protocol, 4, "IPPROTO_???", NAMED(IPPROTO_IP, 0), NAMED(IPPROTO_ICMP, 1),
     NAMED(IPPROTO_IGMP, 2), NAMED(IPPROTO_IPIP, 4), NAMED(IPPROTO_TCP, 6), NAMED(IPPROTO_EGP, 8),
     NAMED(IPPROTO_PUP, 12), NAMED(IPPROTO_UDP, 17), NAMED(IPPROTO_IDP, 22), NAMED(IPPROTO_TP, 29),
     NAMED(IPPROTO_DCCP, 33), NAMED(IPPROTO_IPV6, 41), NAMED(IPPROTO_ROUTING, 43),
     NAMED(IPPROTO_FRAGMENT, 44), NAMED(IPPROTO_RSVP, 46), NAMED(IPPROTO_GRE, 47),
     NAMED(IPPROTO_ESP, 50), NAMED(IPPROTO_AH, 51), NAMED(IPPROTO_ICMPV6, 58),
     NAMED(IPPROTO_NONE, 59), NAMED(IPPROTO_DSTOPTS, 60), NAMED(IPPROTO_MTP, 92),
     NAMED(IPPROTO_BEETPH, 94), NAMED(IPPROTO_ENCAP, 98), NAMED(IPPROTO_PIM, 103),
     NAMED(IPPROTO_COMP, 108), NAMED(IPPROTO_L2TP, 115), NAMED(IPPROTO_SCTP, 132),
     NAMED(IPPROTO_MH, 135), NAMED(IPPROTO_UDPLITE, 136), NAMED(IPPROTO_MPLS, 137),
     NAMED(IPPROTO_ETHERNET, 143), NAMED(IPPROTO_AGGFRAG, 144), NAMED(IPPROTO_RAW, 255),
     NAMED(IPPROTO_SMC, 256), NAMED(IPPROTO_MPTCP, 262));
static ENUM(netlink_protocol, 4, "NETLINK_???", NAMED(NETLINK_ROUTE, 0), NAMED(NETLINK_UNUSED, 1),
            NAMED(NETLINK_USERSOCK, 2), NAMED(NETLINK_FIREWALL, 3), NAMED(NETLINK_SOCK_DIAG, 4),
            NAMED(NETLINK_NFLOG, 5), NAMED(NETLINK_XFRM, 6), NAMED(NETLINK_SELINUX, 7),
            NAMED(NETLINK_ISCSI, 8), NAMED(NETLINK_AUDIT, 9), NAMED(NETLINK_FIB_LOOKUP, 10),
            NAMED(NETLINK_CONNECTOR, 11), NAMED(NETLINK_NETFILTER, 12), NAMED(NETLINK_IP6_FW, 13),
            NAMED(NETLINK_DNRTMSG, 14), NAMED(NETLINK_KOBJECT_UEVENT, 15),
            NAMED(NETLINK_GENERIC, 16), NAMED(NETLINK_SCSITRANSPORT, 18),
            NAMED(NETLINK_ECRYPTFS, 19), NAMED(NETLINK_RDMA, 20), NAMED(NETLINK_CRYPTO, 21),
            NAMED(NETLINK_SMC, 22));
ENUM(ether_protocol, 2, "ETH_P_???", NAMED(ETH_P_802_3, 1), NAMED(ETH_P_AX25, 2),
     NAMED(ETH_P_ALL, 3), NAMED(ETH_P_802_2, 4), NAMED(ETH_P_SNAP, 5), NAMED(ETH_P_DDCMP, 6),
     NAMED(ETH_P_WAN_PPP, 7), NAMED(ETH_P_PPP_MP, 8), NAMED(ETH_P_LOCALTALK, 9),
     NAMED(ETH_P_CAN, 12), NAMED(ETH_P_CANFD, 13), NAMED(ETH_P_CANXL, 14), NAMED(ETH_P_PPPTALK, 16),
     NAMED(ETH_P_TR_802_2, 17), NAMED(ETH_P_MOBITEX, 21), NAMED(ETH_P_CONTROL, 22),
     NAMED(ETH_P_IRDA, 23), NAMED(ETH_P_ECONET, 24), NAMED(ETH_P_HDLC, 25), NAMED(ETH_P_ARCNET, 26),
     NAMED(ETH_P_DSA, 27), NAMED(ETH_P_TRAILER, 28), NAMED(ETH_P_LOOP, 96),
     NAMED(ETH_P_PHONET, 245), NAMED(ETH_P_IEEE802154, 246), NAMED(ETH_P_CAIF, 247),
     NAMED(ETH_P_XDSA, 248), NAMED(ETH_P_MAP, 249), NAMED(ETH_P_MCTP, 250),
     NAMED(ETH_P_GRE_OSI, 254), NAMED(ETH_P_PUP, 512), NAMED(ETH_P_PUPAT, 513),
     NAMED(ETH_P_802_3_MIN, 0x600), NAMED(ETH_P_IP, 0x800), NAMED(ETH_P_X25, 0x805),
     NAMED(ETH_P_ARP, 0x806), NAMED(ETH_P_BPQ, 0x8ff), NAMED(ETH_P_IEEEPUP, 0xa00),
     NAMED(ETH_P_IEEEPUPAT, 0xa01), NAMED(ETH_P_ERSPAN2, 0x22eb), NAMED(ETH_P_TSN, 0x22f0),
     NAMED(ETH_P_BATMAN, 0x4305), NAMED(ETH_P_DEC, 0x6000), NAMED(ETH_P_DNA_DL, 0x6001),
     NAMED(ETH_P_DNA_RC, 0x6002), NAMED(ETH_P_DNA_RT, 0x6003), NAMED(ETH_P_LAT, 0x6004),
     NAMED(ETH_P_DIAG, 0x6005), NAMED(ETH_P_CUST, 0x6006), NAMED(ETH_P_SCA, 0x6007),
     NAMED(ETH_P_TEB, 0x6558), NAMED(ETH_P_RARP, 0x8035), NAMED(ETH_P_ATALK, 0x809b),
     NAMED(ETH_P_AARP, 0x80f3), NAMED(ETH_P_8021Q, 0x8100), NAMED(ETH_P_IPX, 0x8137),
     NAMED(ETH_P_IPV6, 0x86dd), NAMED(ETH_P_PAUSE, 0x8808), NAMED(ETH_P_SLOW, 0x8809),
     NAMED(ETH_P_WCCP, 0x883e), NAMED(ETH_P_MPLS_UC, 0x8847), NAMED(ETH_P_MPLS_MC, 0x8848),
     NAMED(ETH_P_ATMMPOA, 0x884c), NAMED(ETH_P_PPP_DISC, 0x8863), NAMED(ETH_P_PPP_SES, 0x8864),
     NAMED(ETH_P_LINK_CTL, 0x886c), NAMED(ETH_P_8021AC, 0x8870), NAMED(ETH_P_ATMFATE, 0x8884),
     NAMED(ETH_P_PAE, 0x888e), NAMED(ETH_P_REALTEK, 0x8899), NAMED(ETH_P_AOE, 0x88a2),
     NAMED(ETH_P_8021AD, 0x88a8), NAMED(ETH_P_802_EX1, 0x88b5), NAMED(ETH_P_ERSPAN, 0x88be),
     NAMED(ETH_P_MXLGSW, 0x88c3), NAMED(ETH_P_PREAUTH, 0x88c7), NAMED(ETH_P_TIPC, 0x88ca),
     NAMED(ETH_P_LLDP, 0x88cc), NAMED(ETH_P_MRP, 0x88e3), NAMED(ETH_P_MACSEC, 0x88e5),
     NAMED(ETH_P_8021AH, 0x88e7), NAMED(ETH_P_MVRP, 0x88f5), NAMED(ETH_P_1588, 0x88f7),
     NAMED(ETH_P_NCSI, 0x88f8), NAMED(ETH_P_PRP, 0x88fb), NAMED(ETH_P_CFM, 0x8902),
     NAMED(ETH_P_FCOE, 0x8906), NAMED(ETH_P_TDLS, 0x890d), NAMED(ETH_P_FIP, 0x8914),
     NAMED(ETH_P_IBOE, 0x8915), NAMED(ETH_P_80221, 0x8917), NAMED(ETH_P_HSR, 0x892f),
     NAMED(ETH_P_NSH, 0x894f), NAMED(ETH_P_LOOPBACK, 0x9000), NAMED(ETH_P_QINQ1, 0x9100),
     NAMED(ETH_P_QINQ2, 0x9200), NAMED(ETH_P_QINQ3, 0x9300), NAMED(ETH_P_EDSA, 0xdada),
     NAMED(ETH_P_DSA_8021Q, 0xdadb), NAMED(ETH_P_DSA_A5PSW, 0xe001), NAMED(ETH_P_IFE, 0xed3e),
     NAMED(ETH_P_AF_IUCV, 0xfbfb), NAMED(ETH_P_NXP_NETC, 0xfd3a));
static ENUM(ax25_protocols, 4, "AX25_P_???", NAMED(AX25_P_ROSE, 1), NAMED(AX25_P_VJCOMP, 6),
            NAMED(AX25_P_VJUNCOMP, 7), NAMED(AX25_P_SEGMENT, 8), NAMED(AX25_P_TEXNET, 195),
            NAMED(AX25_P_LQ, 196), NAMED(AX25_P_ATALK, 202), NAMED(AX25_P_ATALK_ARP, 203),
            NAMED(AX25_P_IP, 204), NAMED(AX25_P_ARP, 205), NAMED(AX25_P_FLEXNET, 206),
            NAMED(AX25_P_NETROM, 207), NAMED(AX25_P_TEXT, 240));

static void decode_ax25_protocol(struct decoder *decoder, uint64_t protocol) {
    const struct constant *known = constant_find(type_ax25_protocols.constants, protocol);
    emit_commented(decoder, RADIX_HEX, protocol,
                   known ? known->name : type_ax25_protocols.constants->unknown);
}
static SCALAR(ax25_protocol, LONG, decode_ax25_protocol);

// strace gives these names for IrDA too.
#define CAN_PROTOCOLS                                                                              \
    NAMED(CAN_RAW, 1), NAMED(CAN_BCM, 2), NAMED(CAN_TP16, 3), NAMED(CAN_TP20, 4),                  \
        NAMED(CAN_MCNET, 5), NAMED(CAN_ISOTP, 6), NAMED(CAN_J1939, 7)
static ENUM(irda_protocol, 4, "IRDAPROTO_???", CAN_PROTOCOLS);
static ENUM(can_protocol, 4, "CAN_???", CAN_PROTOCOLS);
static ENUM(bluetooth_protocol, 4, "BTPROTO_???", NAMED(BTPROTO_L2CAP, 0), NAMED(BTPROTO_HCI, 1),
            NAMED(BTPROTO_SCO, 2), NAMED(BTPROTO_RFCOMM, 3), NAMED(BTPROTO_BNEP, 4),
            NAMED(BTPROTO_CMTP, 5), NAMED(BTPROTO_HIDP, 6), NAMED(BTPROTO_AVDTP, 7));
static ENUM(isdn_protocol, 4, "ISDN_P_???", NAMED(ISDN_P_BASE, 0), NAMED(ISDN_P_TE_S0, 1),
            NAMED(ISDN_P_NT_S0, 2), NAMED(ISDN_P_TE_E1, 3), NAMED(ISDN_P_NT_E1, 4),
            NAMED(ISDN_P_LAPD_TE, 16), NAMED(ISDN_P_LAPD_NT, 17), NAMED(ISDN_P_B_RAW, 33),
            NAMED(ISDN_P_B_HDLC, 34), NAMED(ISDN_P_B_X75SLP, 35), NAMED(ISDN_P_B_L2DTMF, 36),
            NAMED(ISDN_P_B_L2DSP, 37), NAMED(ISDN_P_B_L2DSPHDLC, 38));
static ENUM(phonet_protocol, 4, "PN_PROTO_???", NAMED(PN_PROTO_TRANSPORT, 0),
            NAMED(PN_PROTO_PHONET, 1), NAMED(PN_PROTO_PIPE, 2));
static ENUM(caif_protocol, 4, "CAIFPROTO_???", NAMED(CAIFPROTO_AT, 0), NAMED(CAIFPROTO_DATAGRAM, 1),
            NAMED(CAIFPROTO_DATAGRAM_LOOP, 2), NAMED(CAIFPROTO_UTIL, 3), NAMED(CAIFPROTO_RFM, 4),
            NAMED(CAIFPROTO_DEBUG, 5));
static ENUM(nfc_protocol, 4, "NFC_SOCKPROTO_???", NAMED(NFC_SOCKPROTO_RAW, 0),
            NAMED(NFC_SOCKPROTO_LLCP, 1));
static ENUM(kcm_protocol, 4, "KCMPROTO_???", NAMED(KCMPROTO_CONNECTED, 0));
static ENUM(smc_protocol, 4, "SMCPROTO_???", NAMED(SMCPROTO_SMC, 0), NAMED(SMCPROTO_SMC6, 1));

static void decode_protocol(struct decoder *decoder, uint64_t protocol) {
    static const struct type *const by_family[] = {[AF_INET] = &type_ip_protocol,
                                                   [AF_INET6] = &type_ip_protocol,
                                                   [AF_NETLINK] = &type_netlink_protocol,
                                                   [AF_AX25] = &type_ax25_protocol,
                                                   [AF_IRDA] = &type_irda_protocol,
                                                   [AF_CAN] = &type_can_protocol,
                                                   [AF_BLUETOOTH] = &type_bluetooth_protocol,
                                                   [AF_RXRPC] = &type_address_family,
                                                   [AF_ISDN] = &type_isdn_protocol,
                                                   [AF_PHONET] = &type_phonet_protocol,
                                                   [AF_CAIF] = &type_caif_protocol,
                                                   [AF_NFC] = &type_nfc_protocol,
                                                   [AF_KCM] = &type_kcm_protocol,
                                                   [AF_SMC] = &type_smc_protocol};
    uint64_t family = argument(decoder, 0);
    if (family == AF_PACKET)
        decode_applied(decoder, "htons", &type_ether_protocol, be16toh((uint16_t)protocol));
    else if (family < COUNT_OF(by_family) && by_family[family])
        decode_scalar(decoder, by_family[family], protocol);
    else
        emit_number(decoder, RADIX_UNSIGNED, protocol);
}
SCALAR(protocol, LONG, decode_protocol);
