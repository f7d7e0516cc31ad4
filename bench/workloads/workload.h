/* A workload is a libFuzzer harness, so that the same code serves the races against KLEE and libFuzzer. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
