; Adds the numbers from 1 to 10.
        MOV R1, 0               ; the sum
        MOV R2, 1               ; the next number
again:  ADD32 R1, R1, R2
        ADD32 R2, R2, 1
        BLE32 R2, 10, again
        PRINT R1
        EXIT 0
