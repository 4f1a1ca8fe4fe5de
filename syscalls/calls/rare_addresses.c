// The addresses of the families that few programs use.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/network.h"
#include "syscalls/calls/spelling.h"

#include <sys/socket.h>

static void decode_reserved(struct decoder *decoder, const char *name, const char *bytes,
                            size_t size) {
    if (!load(bytes, size))
        return;
    label(decoder, name);
    emit_string(decoder, bytes, size, VALUE_IS_BINARY);
}

// IPX.

static void decode_ipx(struct decoder *decoder, struct bytes address) {
    static const struct field members[] = {
        MEMBER(sipx_node, address_byte, 8, .length = 6), MEMBER(sipx_type, address_byte, 14), {}};
    label(decoder, "sipx_network");
    decode_applied(decoder, "htonl", &type_xint, be32toh((uint32_t)load(address.data + 4, 4)));
    decode_members(decoder, members, address.data);
    decode_nonzero_member(decoder, "sipx_zero", &type_xchar, load(address.data + 15, 1));
}

static STRUCT(x25_address, 16, MEMBER(x25_addr, string, 0, .length = 16));

// TIPC.

ENUM(tipc_scope, 4, "TIPC_???_SCOPE", NAMED(TIPC_CLUSTER_SCOPE, 2), NAMED(TIPC_NODE_SCOPE, 3));
static ENUM(tipc_kind, 1, "TIPC_???", NAMED(TIPC_SERVICE_RANGE, 1), NAMED(TIPC_SERVICE_ADDR, 2),
            NAMED(TIPC_SOCKET_ADDR, 3));
static STRUCT(tipc_range, 12, MEMBER(type, uint, 0), MEMBER(lower, uint, 4),
              MEMBER(upper, uint, 8));
static STRUCT(tipc_service, 8, MEMBER(type, uint, 0), MEMBER(instance, uint, 4));
static STRUCT(tipc_name, 12, MEMBER(name, tipc_service, 0), MEMBER(domain, xint, 8));
static STRUCT(tipc_socket, 8, MEMBER(ref, uint, 0), MEMBER(node, xint, 4));

static void decode_tipc(struct decoder *decoder, struct bytes address) {
    static const struct field variants[][2] = {{MEMBER(nameseq, tipc_range, 4)},
                                               {MEMBER(name, tipc_name, 4)},
                                               {MEMBER(id, tipc_socket, 4)}};
    uint64_t variant = load(address.data + 2, 1) - 1;
    int8_t scope = (int8_t)address.data[3];
    label(decoder, "scope");
    if (scope < 0) {
        emit_mark(decoder, VALUE_PHRASE);
        emit_syntax(decoder, "-");
        emit_unknown(decoder, (uint64_t)-scope, type_tipc_scope.constants->unknown);
        emit_mark(decoder, VALUE_END);
    } else {
        decode_scalar(decoder, &type_tipc_scope, (uint64_t)scope);
    }
    label(decoder, "addr");
    if (variant >= COUNT_OF(variants)) {
        emit_string(decoder, address.data + 4, 12, 0);
        return;
    }
    decode_struct(decoder, variants[variant], address.data);
}

// Bluetooth, whose protocols differ in the size of their addresses.

enum { DEVICE_ADDRESS_SIZE = 6, FIRST_DYNAMIC_CHANNEL = 0x40 };

static ENUM(hci_channel, 2, "HCI_CHANNEL_???", NAMED(HCI_CHANNEL_RAW, 0),
            NAMED(HCI_CHANNEL_USER, 1), NAMED(HCI_CHANNEL_MONITOR, 2),
            NAMED(HCI_CHANNEL_CONTROL, 3), NAMED(HCI_CHANNEL_LOGGING, 4));
static ENUM(l2cap_service, 2, "L2CAP_PSM_???", NAMED(L2CAP_PSM_SDP, 1), NAMED(L2CAP_PSM_RFCOMM, 3),
            NAMED(L2CAP_PSM_3DSP, 33), NAMED(L2CAP_PSM_IPSP, 35),
            NAMED(L2CAP_PSM_LE_DYN_START, 128), NAMED(L2CAP_PSM_LE_DYN_END, 255),
            NAMED(L2CAP_PSM_DYN_START, 0x1001), NAMED(L2CAP_PSM_AUTO_END, 0x10ff),
            NAMED(L2CAP_PSM_DYN_END, 0xffff));
static ENUM(l2cap_channel, 2, "L2CAP_CID_???", NAMED(L2CAP_CID_SIGNALING, 1),
            NAMED(L2CAP_CID_CONN_LESS, 2), NAMED(L2CAP_CID_A2MP, 3), NAMED(L2CAP_CID_ATT, 4),
            NAMED(L2CAP_CID_LE_SIGNALING, 5), NAMED(L2CAP_CID_SMP, 6),
            NAMED(L2CAP_CID_SMP_BREDR, 7), NAMED(L2CAP_CID_DYN_START, 64),
            NAMED(L2CAP_CID_LE_DYN_END, 127), NAMED(L2CAP_CID_DYN_END, 0xffff));
static ENUM(device_kind, 1, "BDADDR_???", NAMED(BDADDR_BREDR, 0), NAMED(BDADDR_LE_PUBLIC, 1),
            NAMED(BDADDR_LE_RANDOM, 2));

// A number without a name that lies past `first` is counted from there.
static void decode_dynamic(struct decoder *decoder, const struct type *type, uint64_t number,
                           uint64_t first) {
    emit_mark(decoder, VALUE_PHRASE);
    emit_syntax(decoder, "htobs(");
    if (number <= first || constant_find(type->constants, number)) {
        decode_scalar(decoder, type, number);
    } else {
        open_formula(decoder, RADIX_HEX, number);
        decode_member(decoder, "base", type, first);
        emit_syntax(decoder, "+");
        decode_member(decoder, "offset", &type_uint, number - first);
        emit_mark(decoder, VALUE_END);
    }
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}

static void decode_l2cap(struct decoder *decoder, struct bytes address) {
    enum { FIRST_LE_SERVICE = 0x80, LAST_LE_SERVICE = 0xff, FIRST_SERVICE = 0x1001 };
    uint64_t service = load(address.data + 2, 2);
    label(decoder, "l2_psm");
    decode_dynamic(decoder, &type_l2cap_service, service,
                   service <= LAST_LE_SERVICE ? FIRST_LE_SERVICE : FIRST_SERVICE);
    decode_hardware_address(decoder, "l2_bdaddr", address.data + 4, DEVICE_ADDRESS_SIZE);
    label(decoder, "l2_cid");
    decode_dynamic(decoder, &type_l2cap_channel, load(address.data + 10, 2), FIRST_DYNAMIC_CHANNEL);
    if (address.size == 14)
        decode_member(decoder, "l2_bdaddr_type", &type_device_kind, load(address.data + 12, 1));
}

static void decode_bluetooth(struct decoder *decoder, struct bytes address) {
    if (address.size == 4 || address.size == 6) {
        label(decoder, "hci_dev");
        decode_applied(decoder, "htobs", &type_ushort, load(address.data + 2, 2));
        if (address.size == 6)
            decode_member(decoder, "hci_channel", &type_hci_channel, load(address.data + 4, 2));
    } else if (address.size == 8) {
        decode_hardware_address(decoder, "sco_bdaddr", address.data + 2, DEVICE_ADDRESS_SIZE);
    } else if (address.size == 10) {
        decode_hardware_address(decoder, "rc_bdaddr", address.data + 2, DEVICE_ADDRESS_SIZE);
        decode_member(decoder, "rc_channel", &type_uchar, load(address.data + 8, 1));
    } else if (address.size == 12 || address.size == 14) {
        decode_l2cap(decoder, address);
    } else {
        label(decoder, "sa_data");
        emit_string(decoder, address.data + 2, address.size - 2, 0);
    }
}

// RxRPC.

static ENUM(rxrpc_services, 2, "???_SERVICE", NAMED(CM_SERVICE, 1), NAMED(YFS_FS_SERVICE, 0x9c4),
            NAMED(YFS_VL_SERVICE, 0x9c7));
EXPLAINED(rxrpc_service, rxrpc_services, 2);

static void decode_rxrpc(struct decoder *decoder, struct bytes address) {
    struct bytes transport = bytes_from(address, 8);
    transport.size = MIN(transport.size, load(address.data + 6, 2));
    uint64_t family = load(transport.data, 2);
    decode_member(decoder, "transport_type", &type_socket_kind, load(address.data + 4, 2));
    decode_member(decoder, "transport_len", &type_ushort, load(address.data + 6, 2));
    label(decoder, "transport");
    emit_mark(decoder, VALUE_STRUCT);
    if (family == AF_INET || family == AF_INET6) {
        label(decoder, family == AF_INET ? "sin" : "sin6");
        emit_mark(decoder, VALUE_STRUCT);
        decode_member(decoder, family == AF_INET ? "sin_family" : "sin6_family",
                      &type_address_family, family);
        decode_internet_members(decoder, transport);
        emit_mark(decoder, VALUE_END);
    } else {
        decode_member(decoder, "family", &type_address_family, family);
        if (transport.size > 2) {
            label(decoder, "data");
            emit_string(decoder, transport.data + 2, transport.size - 2,
                        VALUE_SELF_NAMING | VALUE_ALWAYS_NAMED);
        }
    }
    emit_mark(decoder, VALUE_END);
}

// IEEE 802.15.4.

enum { WPAN_NONE = 0, WPAN_SHORT = 2, WPAN_LONG = 3 };
static ENUM(wpan_kinds, 4, "IEEE802154_ADDR_???", NAMED(IEEE802154_ADDR_NONE, WPAN_NONE),
            NAMED(IEEE802154_ADDR_SHORT, WPAN_SHORT), NAMED(IEEE802154_ADDR_LONG, WPAN_LONG));
EXPLAINED(wpan_kind, wpan_kinds, 4);
static ENUM(wpan_networks, 2, nullptr, NAMED(IEEE802154_PANID_BROADCAST, 0xffff));
EXPLAINED(wpan_network, wpan_networks, 2);
static ENUM(wpan_stations, 2, nullptr, NAMED(IEEE802154_ADDR_UNDEF, 0xfffe),
            NAMED(IEEE802154_ADDR_BROADCAST, 0xffff));
EXPLAINED(wpan_station, wpan_stations, 2);

static void decode_wpan(struct decoder *decoder, struct bytes address) {
    uint64_t kind = load(address.data, 4);
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "addr_type", &type_wpan_kind, kind);
    decode_member(decoder, "pan_id", &type_wpan_network, load(address.data + 4, 2));
    if (kind == WPAN_SHORT)
        decode_member(decoder, "short_addr", &type_wpan_station, load(address.data + 6, 2));
    else if (kind != WPAN_NONE)
        decode_hardware_address(decoder, "hwaddr", address.data + 6, 8);
    emit_mark(decoder, VALUE_END);
}
static RECORD(wpan_address, 16, decode_wpan);

// The kernel's cryptography.

static FLAGS(algorithm_flags, 4, "CRYPTO_ALG_???", NAMED(CRYPTO_ALG_KERN_DRIVER_ONLY, 0x1000));
EXPLAINED(algorithm_mask, algorithm_flags, 4);

static void decode_algorithm_name(struct decoder *decoder, struct bytes address) {
    label(decoder, "salg_name");
    emit_padded_string(decoder, address.data + 24, address.size - 24);
}

// NFC.

enum { LONGEST_SERVICE_NAME = 63 };
static ENUM(nfc_protocol, 4, "NFC_PROTO_???", NAMED(NFC_PROTO_JEWEL, 1), NAMED(NFC_PROTO_MIFARE, 2),
            NAMED(NFC_PROTO_FELICA, 3), NAMED(NFC_PROTO_ISO14443, 4), NAMED(NFC_PROTO_NFC_DEP, 5),
            NAMED(NFC_PROTO_ISO14443_B, 6), NAMED(NFC_PROTO_ISO15693, 7));
static ENUM(access_points, 1, nullptr, NAMED(LLCP_SAP_SDP, 1), NAMED(LLCP_SAP_IP, 2),
            NAMED(LLCP_SAP_OBEX, 3), NAMED(LLCP_SAP_SNEP, 4), NAMED(LLCP_SAP_MAX, 255));
EXPLAINED(access_point, access_points, 1);

static void decode_nfc_service(struct decoder *decoder, struct bytes address) {
    size_t length_at = roundup(18 + LONGEST_SERVICE_NAME, word_size(decoder));
    if (address.size < length_at + word_size(decoder)) {
        if (address.size > 16)
            emit_mark(decoder, VALUE_MORE);
        return;
    }
    uint64_t length = load_word(decoder, address.data + length_at, 0);
    decode_member(decoder, "dsap", &type_access_point, load(address.data + 16, 1));
    decode_member(decoder, "ssap", &type_access_point, load(address.data + 17, 1));
    label(decoder, "service_name");
    emit_string(decoder, address.data + 18, MIN(length, LONGEST_SERVICE_NAME), 0);
    decode_member(decoder, "service_name_len", &type_ulong, length);
}

// Virtual machines.

static ENUM(context_id, 4, nullptr, NAMED(VMADDR_CID_ANY, UINT32_MAX),
            NAMED(VMADDR_CID_HYPERVISOR, 0), NAMED(VMADDR_CID_LOCAL, 1), NAMED(VMADDR_CID_HOST, 2));
static ENUM(vsock_port, 4, nullptr, NAMED(VMADDR_PORT_ANY, UINT32_MAX));
static FLAGS(vsock_flags, 1, "VMADDR_FLAG_???", NAMED(VMADDR_FLAG_TO_HOST, 1));

static void decode_vsock(struct decoder *decoder, struct bytes address) {
    decode_nonzero_member(decoder, "svm_reserved1", &type_xshort, load(address.data + 2, 2));
    decode_members(decoder,
                   FIELDS(MEMBER(svm_cid, context_id, 8), MEMBER(svm_port, vsock_port, 4),
                          MEMBER(svm_flags, vsock_flags, 12)),
                   address.data);
    decode_reserved(decoder, "svm_zero", address.data + 13, 3);
}

static ENUM(router_node, 4, nullptr, NAMED(QRTR_NODE_BCAST, UINT32_MAX));
static ENUM(router_port, 4, nullptr, NAMED(QRTR_PORT_CTRL, UINT32_MAX - 1));

// XDP.

enum { SHARES_MEMORY = 1 };
static FLAGS(xdp_flags, 2, "XDP_???", NAMED(XDP_SHARED_UMEM, 0x1), NAMED(XDP_COPY, 0x2),
             NAMED(XDP_ZEROCOPY, 0x4), NAMED(XDP_USE_NEED_WAKEUP, 0x8), NAMED(XDP_USE_SG, 0x10));

static void decode_shared_memory(struct decoder *decoder, struct bytes address) {
    uint64_t fd = load(address.data + 12, 4);
    if (load(address.data + 2, 2) & SHARES_MEMORY)
        decode_member(decoder, "sxdp_shared_umem_fd", &type_fd, fd);
    else
        decode_nonzero_member(decoder, "sxdp_shared_umem_fd", &type_xint, fd);
}

// MCTP.

static ENUM(mctp_network, 4, nullptr, NAMED(MCTP_NET_ANY, 0));
static ENUM(mctp_endpoint, 1, nullptr, NAMED(MCTP_ADDR_NULL, 0), NAMED(MCTP_ADDR_ANY, 0xff));
static STRUCT(mctp_address, 1, MEMBER(s_addr, mctp_endpoint, 0));

static void decode_mctp(struct decoder *decoder, struct bytes address) {
    decode_nonzero_member(decoder, "__smctp_pad0", &type_xshort, load(address.data + 2, 2));
    decode_members(decoder,
                   FIELDS(MEMBER(smctp_network, mctp_network, 4),
                          MEMBER(smctp_addr, mctp_address, 8), MEMBER(smctp_type, xchar, 9),
                          MEMBER(smctp_tag, xchar, 10)),
                   address.data);
    decode_nonzero_member(decoder, "__smctp_pad1", &type_xchar, load(address.data + 11, 1));
}

const struct address_form rare_address_forms[] = {
    {AF_AX25, 16, nullptr, decode_ax25_address},
    {AF_IPX, 16, FIELDS(MEMBER(sipx_port, port, 2)), decode_ipx},
    {AF_X25, 18, FIELDS(MEMBER(sx25_addr, x25_address, 2)), nullptr},
    {AF_TIPC, 16, FIELDS(MEMBER(addrtype, tipc_kind, 2)), decode_tipc},
    {AF_BLUETOOTH, 4, nullptr, decode_bluetooth},
    {AF_RXRPC, 36, FIELDS(MEMBER(srx_service, rxrpc_service, 2)), decode_rxrpc},
    {AF_IEEE802154, 20, FIELDS(MEMBER(addr, wpan_address, 4)), nullptr},
    {AF_ALG, 25,
     FIELDS(MEMBER(salg_type, string, 2, .length = 14), MEMBER(salg_feat, algorithm_mask, 16),
            MEMBER(salg_mask, algorithm_mask, 20)),
     decode_algorithm_name},
    {AF_NFC, 16,
     FIELDS(MEMBER(dev_idx, interface, 4), MEMBER(target_idx, xint, 8),
            MEMBER(nfc_protocol, nfc_protocol, 12)),
     decode_nfc_service},
    {AF_VSOCK, 16, nullptr, decode_vsock},
    {AF_QIPCRTR, 12, FIELDS(MEMBER(sq_node, router_node, 4), MEMBER(sq_port, router_port, 8)),
     nullptr},
    {AF_XDP, 16,
     FIELDS(MEMBER(sxdp_flags, xdp_flags, 2), MEMBER(sxdp_ifindex, interface, 4),
            MEMBER(sxdp_queue_id, uint, 8)),
     decode_shared_memory},
    {AF_MCTP, 12, nullptr, decode_mctp},
    {}};
