; The source of version1.o and version1.bin, which must keep opening.
        .export greet
        .rodata
text:   DS "stored sample\n"
        .data
where:  DQ text
        .bss
count:  DR 2
        .text
greet:  LOAD64 R1, where
        PUTS R1
        RET
        .start
        CALL greet
        LOAD32 R1, count
        EXIT R1
