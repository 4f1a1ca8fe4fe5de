/* One read-only image, with the entry code first. */
ENTRY(recorder_entry)
SECTIONS {
    . = 0;
    .text : { *(.text.entry) *(.text .text.*) *(.rodata .rodata.*) }
    .data : { *(.data .data.* .bss .bss.* .got .got.*) }
    /DISCARD/ : { *(.note.* .comment .eh_frame) }
}
ASSERT(SIZEOF(.data) == 0, "the recorder can have no variables and no relocations")
ASSERT(SIZEOF(.text) <= 0x1e00, "the recorder runs into SCRIPT_BASE")
