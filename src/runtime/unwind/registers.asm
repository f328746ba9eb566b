; The two things that the unwinder cannot do in C: note the registers of the function that throws,
; and load those of the function where the exception lands.

        .import __unwind_context, __unwind_throw, __unwind_clean_up
        .export __cxa_throw, _Unwind_Resume, __unwind_land

; The fields of Context, in unwind.h.
pc = __unwind_context
frame_pointer = __unwind_context + 8
stack_pointer = __unwind_context + 16
registers = __unwind_context + 24

; void __cxa_throw(void *thrown, const void *descriptor, void (*destructor)(void *))
        .text __cxa_throw
__cxa_throw:
        MOV R13, __unwind_throw
        JUMP __unwind_capture

; void _Unwind_Resume(Exception *exception)
        .text _Unwind_Resume
_Unwind_Resume:
        MOV R13, __unwind_clean_up
        JUMP __unwind_capture

; Fills in the context with the caller's state, and goes on at R13 with the same arguments.
        .text __unwind_capture
__unwind_capture:
        STORE64 pc, RA
        STORE64 frame_pointer, FP
        STORE64 stack_pointer, SP
        STORE64 registers+0, R41
        STORE64 registers+8, R42
        STORE64 registers+16, R43
        STORE64 registers+24, R44
        STORE64 registers+32, R45
        STORE64 registers+40, R46
        STORE64 registers+48, R47
        STORE64 registers+56, R48
        STORE64 registers+64, R49
        STORE64 registers+72, R50
        STORE64 registers+80, R51
        STORE64 registers+88, R52
        STORE64 registers+96, R53
        STORE64 registers+104, R54
        STORE64 registers+112, R55
        STORE64 registers+120, R56
        STORE64 registers+128, R57
        STORE64 registers+136, R58
        STORE64 registers+144, R59
        STORE64 registers+152, R60
        JUMP R13

; void __unwind_land(Exception *exception, long selector): a landing pad expects them in R1 and R2.
        .text __unwind_land
__unwind_land:
        LOAD64 R41, registers+0
        LOAD64 R42, registers+8
        LOAD64 R43, registers+16
        LOAD64 R44, registers+24
        LOAD64 R45, registers+32
        LOAD64 R46, registers+40
        LOAD64 R47, registers+48
        LOAD64 R48, registers+56
        LOAD64 R49, registers+64
        LOAD64 R50, registers+72
        LOAD64 R51, registers+80
        LOAD64 R52, registers+88
        LOAD64 R53, registers+96
        LOAD64 R54, registers+104
        LOAD64 R55, registers+112
        LOAD64 R56, registers+120
        LOAD64 R57, registers+128
        LOAD64 R58, registers+136
        LOAD64 R59, registers+144
        LOAD64 R60, registers+152
        LOAD64 RA, pc
        LOAD64 SP, stack_pointer
        LOAD64 FP, frame_pointer
        JUMP RA
