        MOV R2, 0xFFFFFFFF
        MOV R3, 3
        ADD R1, R2, R3          ; does not fit in 32 bits
        PRINT R1
        MUL R1, R2, R3          ; nor does this
        PRINT R1
        EXIT 0
