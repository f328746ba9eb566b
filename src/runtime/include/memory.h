// An old name for part of string.h.
#include <string.h>
