/* Calls the fuzzer's harness once, on the input named `data`. */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *count, char ***arguments);

int main(int count, char **arguments) {
    const struct input *input;
    void *data = NULL;
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&count, &arguments);
    if (!has_inputs_left())
        mismatch("it has no data for the harness");
    input = &current->inputs[first_untaken];
    /* Unlike `malloc`, this is never made to fail. */
    if (posix_memalign(&data, 16, input->size) != 0)
        mismatch("there is no memory for its data");
    take_object(data, input->size, input->name);
    LLVMFuzzerTestOneInput(data, input->size);
    free(data);
    return 0;
}
