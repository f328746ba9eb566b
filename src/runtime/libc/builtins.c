/* What compiled code calls to copy or clear a large object. These names are reserved, so the calls
   reach the library even in a program that has a memcpy or a memset of its own. */
#include <string.h>

void __copy_bytes(void *to, const void *from, size_t size) {
    memmove(to, from, size);
}

void __fill_bytes(void *block, int byte, size_t size) {
    memset(block, byte, size);
}
