/* Parses JSON, and prints it again. */
#include "cJSON.h"
#include "subject.h"

static void prepare(void) {}

static int accepts(const char *text, size_t size) {
    cJSON *value = cJSON_ParseWithOpts(text, NULL, 1);
    if (!value)
        return 0;
    free(cJSON_Print(value));
    cJSON_Delete(value);
    return 1;
}

static void release(void) {}
