        MOV R2, 17
        MOV R3, 42
        LARGER R1, R2, R3
        PRINT R1
        EXIT 0
