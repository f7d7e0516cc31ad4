/* The harness calls `everypath_returned` with the result of the function under test. */

enum kind_of_result { SIGNED_RESULT, UNSIGNED_RESULT, FLOAT_RESULT, POINTER_RESULT };

static const enum kind_of_result result_kind = KIND_OF_RESULT;

/* Libraries round functions such as `sin` differently. */
static int is_near(double found, double expected, double tolerance) {
    double error = (found - expected) / expected;
    return found == expected || (found != found && expected != expected) || (error > -tolerance && error < tolerance);
}

void everypath_returned(const void *result, size_t size) {
    unsigned long long bits = 0, sign = 1ull << (8 * size - 1);
    char text[64];
    float narrow;
    double wide;
    if (!current->returns)
        return;
    if (size > sizeof bits)
        mismatch("the function's result has another type");
    memcpy(&bits, result, size);
    if (result_kind == FLOAT_RESULT) {
        memcpy(&narrow, &bits, sizeof narrow);
        memcpy(&wide, &bits, sizeof wide);
        if (size == sizeof narrow ? is_near(narrow, strtof(current->returns, NULL), 1e-6)
                                  : is_near(wide, strtod(current->returns, NULL), 1e-14))
            return;
        snprintf(text, sizeof text, "%.17g", size == sizeof narrow ? narrow : wide);
    } else if (result_kind == POINTER_RESULT) {
        snprintf(text, sizeof text, "%s", bits ? "not NULL" : "NULL");
    } else if (result_kind == SIGNED_RESULT) {
        snprintf(text, sizeof text, "%lld", (long long)((bits ^ sign) - sign));
    } else {
        snprintf(text, sizeof text, "%llu", bits);
    }
    if (strcmp(text, current->returns) != 0) {
        fprintf(stderr, "the function returns %s, and should return %s\n", text, current->returns);
        _exit(MISMATCH_STATUS);
    }
}
