; The loop of x86.nasm: six instructions a turn, with one load and one store.
        SUB64 SP, SP, 16
        MOV R1, 1
        STORE32 [SP], R1
        MOV R1, 0
        MOV R3, 200000000
turn:   LOADU32 R2, [SP]
        ADD32 R1, R1, R2
        XOR32 R2, R2, R3
        STORE32 [SP], R2
        SUB32 R3, R3, 1
        BNE32 R3, 0, turn
        PRINT R1
        EXIT 0
