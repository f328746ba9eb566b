; The programs of loop.asm and fib.asm for a 32-bit x86, as a multiboot image: assemble with -DLOOP
; or -DFIB. The work lies between two bytes on the serial port, and the answer is left at 0x200000.
bits 32
org 0x100000

header: dd 0x1BADB002, 0x10000, -(0x1BADB002 + 0x10000), header, header, the_end, the_end, start

%macro mark 0
    mov dx, 0x3f8
    out dx, al
%endmacro

start:
    mov esp, 0x400000
    mark
%ifdef LOOP
    sub esp, 4
    mov dword [esp], 1
    mov ecx, 200000000
    xor eax, eax
.turn:
    mov ebx, [esp]
    add eax, ebx
    xor ebx, ecx
    mov [esp], ebx
    dec ecx
    jnz .turn
%else
    mov eax, 38
    call fib
%endif
    mov [0x200000], eax
    mark
    cli
    hlt

fib:
    cmp eax, 2
    jge .inner
    mov eax, eax
    ret
.inner:
    push ebx
    push esi
    mov ebx, eax
    dec eax
    call fib
    mov esi, eax
    mov eax, ebx
    sub eax, 2
    call fib
    add eax, esi
    pop esi
    pop ebx
    ret
the_end:
