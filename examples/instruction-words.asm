        MOV R2, 1 + 2 * 3 + 4
        MOV R3, LATER * 2
        ADD R1, R2, R3
        PRINT R1
        EXIT 0

LATER = 10
