// What the files about sockets share.
#pragma once

#include "syscalls/decoder.h"
#include "syscalls/types.h"

// calls/protocols.c
extern const struct type type_socket_kind, type_ip_protocol, type_ether_protocol, type_protocol;

// calls/socket_address.c. The first two are in network byte order.
extern const struct type type_port, type_ipv4_address, type_interface, type_address_byte;
extern const struct type type_socket_address, type_address_family, type_hardware_kind;
void decode_ipv6_address(struct decoder *decoder, const char *name, const char *bytes);
// `01:02:03`
void decode_hardware_address(struct decoder *decoder, const char *name, const char *bytes,
                             size_t size);
// Opens a VALUE_SYMBOLIC that stands for bytes.
void open_spelling(struct decoder *decoder, const char *bytes, size_t size, unsigned options);
// Fills and closes it with `01:02:03`.
void spell_hardware_address(struct decoder *decoder, const char *bytes, size_t size);
void decode_socket_address(struct decoder *decoder, struct bytes address);

// The members after the family, for an address of at least `size` bytes.
struct address_form {
    uint16_t family;
    uint16_t size;
    const struct field *members;
    void (*decode)(struct decoder *decoder, struct bytes address); // the members after those
};

// calls/rare_addresses.c; ends with a size of 0.
extern const struct address_form rare_address_forms[];
extern const struct type type_tipc_scope;
// The members of an AF_INET or AF_INET6 address.
void decode_internet_members(struct decoder *decoder, struct bytes address);

// calls/ax25_address.c
void decode_ax25_address(struct decoder *decoder, struct bytes address);

// calls/message.c
extern const struct type type_message, type_message_flags;
extern const struct type type_sent_messages, type_offered_messages, type_received_messages;

// calls/control_messages.c
extern const struct type type_control;

// calls/socket_option_names.c
extern const struct type type_socket_level, type_option_name;

// calls/socket_options.c
extern const struct type type_ucred;
