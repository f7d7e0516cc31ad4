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
    for (size_t index = 0; goes_on(index < width, index); index++)
        sink_put_if(sink, (length <= index) & (index < width), byte);
}
