#include "syscalls/arguments.h"

#include "syscalls/types.h"

static const struct field raw_arguments[SYSCALL_MAX_ARGS] = {ARG(arg1, xlong), ARG(arg2, xlong),
                                                             ARG(arg3, xlong), ARG(arg4, xlong),
                                                             ARG(arg5, xlong), ARG(arg6, xlong)};

const struct command *commands_find(const struct commands *commands, const struct call *call) {
    if (commands->wide && call->args[commands->selector] > UINT32_MAX)
        return nullptr;
    uint32_t value = (uint32_t)call->args[commands->selector] & commands_mask(commands);
    for (; commands; commands = commands->more)
        for (const struct command *command = commands->list; command->name; command++)
            if (command->value == value)
                return command;
    return nullptr;
}

static const struct signature *selected(const struct commands *commands,
                                        const struct command *command) {
    return command ? &command->signature : &commands->signature;
}

const struct field *arguments_continue(struct arguments *arguments) {
    while (!arguments->next || !arguments->next->name) {
        if (arguments->raw_left && arguments->next_register < SYSCALL_MAX_ARGS) {
            arguments->raw_left--;
            return &raw_arguments[arguments->next_register];
        }
        if (!arguments->signature->commands)
            return nullptr;
        arguments_enter(arguments, selected(arguments->signature->commands, arguments->command));
    }
    return arguments->next++;
}

const struct signature *call_final_signature(const struct call *call) {
    const struct signature *signature = syscall_signature(call->syscall, call->abi);
    while (signature->commands)
        signature = selected(signature->commands, commands_find(signature->commands, call));
    return signature;
}
