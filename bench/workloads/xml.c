/* Splits the input into tokens with Expat, as the content of an element. */
#include "workload.h"

#include "expat_external.h"
#include "internal.h"
#include "xmltok.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const ENCODING *encoding = XmlGetUtf8InternalEncoding();
    const char *at = (const char *)data, *end = at + size;
    while (XmlContentTok(encoding, at, end, &at) > XML_TOK_INVALID) {
    }
    return 0;
}
