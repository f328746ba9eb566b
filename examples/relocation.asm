        .data
message: DS "loaded at "

        .text
        .start
first:  PUTS message
        MOV R1, first
        PRINT R1
        EXIT 0
