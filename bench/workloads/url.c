/* Splits the input into the parts of a URL, with http-parser. */
#include "workload.h"

#include "http_parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct http_parser_url url;
    http_parser_url_init(&url);
    return http_parser_parse_url((const char *)data, size, 0, &url);
}
