/* Parses the input as JSON, and prints what was parsed. */
#include <stddef.h>
#include <stdint.h>

#include "cJSON.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cJSON *parsed = cJSON_ParseWithLength((const char *)data, size);
    if (parsed) {
        cJSON_free(cJSON_PrintUnformatted(parsed));
        cJSON_Delete(parsed);
    }
    return 0;
}
