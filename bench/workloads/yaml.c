/* Splits the input into tokens with libyaml. */
#include "workload.h"

#include "yaml.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    yaml_parser_t parser;
    yaml_token_t token;
    if (!yaml_parser_initialize(&parser))
        return 0;
    yaml_parser_set_input_string(&parser, data, size);
    while (yaml_parser_scan(&parser, &token) && token.type != YAML_STREAM_END_TOKEN)
        yaml_token_delete(&token);
    yaml_parser_delete(&parser);
    return 0;
}
