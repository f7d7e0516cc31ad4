/* Counts the input's fields and rows with libcsv. */
#include "workload.h"

#include "csv.h"

static void count_field(void *text, size_t length, void *count) { ++*(int *)count; }
static void count_row(int ending, void *count) { ++*(int *)count; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct csv_parser parser;
    int count = 0;
    if (csv_init(&parser, CSV_STRICT) != 0)
        return 0;
    csv_parse(&parser, data, size, count_field, count_row, &count);
    csv_fini(&parser, count_field, count_row, &count);
    csv_free(&parser);
    return 0;
}
