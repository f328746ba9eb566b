; long __minios(long *request): the C library's only way out of the program.

        .export __minios

        .text __minios
__minios:
        REQUEST R1
        LOAD64 R1, [R1]         ; MiniOS has replaced the service's number with its result
        RET
