/* What `configure` would have found, for the few files of gnulib and libmd that the proofs compile. */
#include <endian.h>

#define _GL_INLINE_HEADER_BEGIN
#define _GL_INLINE_HEADER_END
