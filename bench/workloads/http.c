/* Parses the input with http-parser, as a request or a response. */
#include "workload.h"

#include "http_parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    http_parser parser;
    http_parser_settings settings;
    http_parser_init(&parser, HTTP_BOTH);
    http_parser_settings_init(&settings);
    http_parser_execute(&parser, &settings, (const char *)data, size);
    return 0;
}
