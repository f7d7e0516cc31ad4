/* Writing formatted text to a stream or to memory. */
#include "format.h"

void sink_write(struct sink *sink, const char *bytes, size_t size) {
    if (sink->stream) {
        sink->failed |= stream_write(sink->stream, bytes, size) == EOF;
    } else if (is_symbolic_size(sink->count) | is_symbolic_size(sink->capacity)) {
        for (size_t index = 0; index < size; index++)
            sink_put_if(sink, 1, bytes[index]);
        return;
    } else if (sink->count < sink->capacity) {
        size_t room = sink->capacity - sink->count;
        memmove(sink->text + sink->count, bytes, size < room ? size : room);
    }
    sink->count += size;
}

void sink_put_if(struct sink *sink, int condition, unsigned char byte) {
    if (sink->stream)
        sink->failed |= stream_put_if(sink->stream, condition, byte) == EOF;
    else
        store_if(condition & (sink->count < sink->capacity), sink->text + sink->count, byte);
    sink->count += condition;
}

/* A stream's output is kept byte by byte, so long runs get a path of their own. */
static void pad_stream(struct sink *sink, unsigned char byte, size_t size) {
    enum { SHORT_RUN = 128, LONG_RUN = 4096 };
    size_t most = SHORT_RUN;
    if (size > SHORT_RUN) {
        if (size > LONG_RUN)
            __everypath_unsupported("printing more than 4096 bytes of padding for a symbolic width");
        most = LONG_RUN;
    }
    char run[most];
    sink->failed |= stream_write(sink->stream, memset(run, byte, most), size) == EOF;
}

static void pad_by_term(struct sink *sink, unsigned char byte, size_t size) {
    if (sink->stream) {
        pad_stream(sink, byte, size);
    } else if (sink->text) {
        size_t start = select_size(sink->count < sink->capacity, sink->count, sink->capacity);
        size_t room = sink->capacity - start;
        memset(sink->text + start, byte, select_size(size < room, size, room));
    }
    sink->count += size;
}

void sink_pad(struct sink *sink, unsigned char byte, size_t length, size_t width) {
    if (!is_symbolic_size(width)) {
        if (is_symbolic_size(length)) {
            for (size_t index = 0; index < width; index++)
                sink_put_if(sink, length <= index, byte);
            return;
        }
        char run[32];
        while (length < width) {
            size_t size = width - length < sizeof run ? width - length : sizeof run;
            sink_write(sink, memset(run, byte, size), size);
            length += size;
        }
        return;
    }
    pad_by_term(sink, byte, select_size(length < width, width - length, 0));
}
