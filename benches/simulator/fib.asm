; The recursive Fibonacci of x86.nasm. There, `call` and `ret` also push and pop the return address.
        MOV R1, 38
        CALL fib
        PRINT R1
        EXIT 0

fib:    BGE32 R1, 2, inner
        MOV R1, R1
        RET
inner:  PUSH RA
        PUSH R2
        PUSH R3
        MOV R2, R1
        SUB32 R1, R1, 1
        CALL fib
        MOV R3, R1
        MOV R1, R2
        SUB32 R1, R1, 2
        CALL fib
        ADD32 R1, R1, R3
        POP R3
        POP R2
        POP RA
        RET
