/* lwIP's defaults suit a hosted C library, but its assertions are to be bugs on their own lines. */
#include <assert.h>

#define LWIP_PLATFORM_ASSERT(message) assert(!message)
