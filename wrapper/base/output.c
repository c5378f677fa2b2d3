#include "wrapper/base/output.h"

#include "wrapper/base/file.h"

#include <errno.h>
#include <string.h>

enum { HEAD_LIMIT = 1 << 20 };

static FILE *own_stream(enum stream stream)
{
    return stream == STREAM_OUT ? stdout : stderr;
}

static bool spool_add(struct spool *spool, const char *bytes, size_t size)
{
    if (!spool->rest && spool->head.size + size <= HEAD_LIMIT) {
        text_add_bytes(&spool->head, bytes, size);
        return true;
    }
    if (!spool->rest)
        spool->rest = file_scratch();
    if (!spool->rest || !file_seek(spool->rest, spool->rest_size) ||
        fwrite(bytes, 1, size, spool->rest) != size)
        return false;
    spool->rest_size += size;
    return true;
}

static size_t spool_read(const struct spool *spool, uint64_t offset, char *buffer, size_t room)
{
    const bool in_head = offset < spool->head.size;
    const uint64_t left = spool->head.size + (in_head ? 0 : spool->rest_size) - offset;
    const size_t size = left < room ? (size_t)left : room;
    if (in_head) {
        memcpy(buffer, spool->head.data + offset, size);
        return size;
    }
    if (!size || !file_seek(spool->rest, offset - spool->head.size))
        return 0;
    return fread(buffer, 1, size, spool->rest);
}

static void note_undelivered(struct output *output)
{
    if (!output->undelivered)
        output->undelivered = str_copy(strerror(errno));
}

void output_add(struct output *output, enum stream stream, const char *bytes, size_t size)
{
    if (!output->released && spool_add(&output->streams[stream], bytes, size) && !output->echoed)
        return;
    if (output->captured) {
        output->truncated = true;
        return;
    }
    output_release(output);
    FILE *own = own_stream(stream);
    if ((fwrite(bytes, 1, size, own) != size || fflush(own) != 0) && stream == STREAM_OUT)
        note_undelivered(output);
}

bool output_copy(const struct output *output, enum stream stream, FILE *to)
{
    char buffer[1 << 16];
    uint64_t offset = 0;
    for (size_t size; (size = spool_read(&output->streams[stream], offset, buffer, sizeof buffer));
         offset += size)
        if (fwrite(buffer, 1, size, to) != size)
            return false;
    return fflush(to) == 0;
}

bool output_read(const struct output *output, enum stream stream, struct text *text)
{
    const struct spool *spool = &output->streams[stream];
    char buffer[1 << 16];
    uint64_t offset = 0;
    for (size_t size; (size = spool_read(spool, offset, buffer, sizeof buffer)); offset += size)
        text_add_bytes(text, buffer, size);
    return !output->truncated && offset == spool->head.size + spool->rest_size;
}

void output_release(struct output *output)
{
    if (output->released || output->echoed)
        return;
    output->released = true;
    if (!output_copy(output, STREAM_OUT, stdout))
        note_undelivered(output);
    (void)output_copy(output, STREAM_ERR, stderr);
}

void output_replace(struct output *output, const char *old, const char *with)
{
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        struct text *head = &output->streams[i].head;
        const char *held = text_string(head);
        if (strlen(held) != head->size || !strstr(held, old))
            continue;
        *head = (struct text){0};
        text_add(head, str_replace(held, old, with));
    }
}

void output_discard(struct output *output)
{
    for (size_t i = 0; i < STREAM_COUNT; i++)
        if (output->streams[i].rest)
            (void)fclose(output->streams[i].rest);
    *output = (struct output){0};
}

const char *output_head(const struct output *output, enum stream stream)
{
    return text_string(&output->streams[stream].head);
}

/* The next byte of the current stream, or EOF at its end. */
static int next_byte(struct output_reader *reader)
{
    if (reader->chunk_used == reader->chunk_size) {
        const enum stream stream = reader->streams_done ? STREAM_OUT : STREAM_ERR;
        reader->chunk_size = spool_read(&reader->output->streams[stream], reader->offset,
                                        reader->chunk, sizeof reader->chunk);
        reader->offset += reader->chunk_size;
        reader->chunk_used = 0;
        if (!reader->chunk_size)
            return EOF;
    }
    return (unsigned char)reader->chunk[reader->chunk_used++];
}

/* A colour is ESC [ and a letter. A link is ESC ] and an address, up to BEL or the next escape. */
enum escape { ESCAPE_NONE, ESCAPE_BEGUN, ESCAPE_COLOUR, ESCAPE_LINK };

static enum escape escape_after(enum escape escape, int byte)
{
    if (byte == '\033')
        return ESCAPE_BEGUN;
    if (escape == ESCAPE_LINK)
        return byte == '\a' ? ESCAPE_NONE : ESCAPE_LINK;
    if (escape == ESCAPE_BEGUN && byte == ']')
        return ESCAPE_LINK;
    return byte < '@' || byte == '[' ? ESCAPE_COLOUR : ESCAPE_NONE;
}

const char *output_next_line(struct output_reader *reader)
{
    while (reader->streams_done < STREAM_COUNT) {
        size_t size = 0;
        enum escape escape = ESCAPE_NONE;
        int byte = 0;
        while ((byte = next_byte(reader)) != EOF && byte != '\n') {
            if (escape || byte == '\033')
                escape = escape_after(escape, byte);
            else if (byte && byte != '\r' && size < OUTPUT_LINE_LIMIT)
                reader->line[size++] = (char)byte;
        }
        reader->line[size] = '\0';
        if (byte == EOF) {
            reader->streams_done++;
            reader->offset = 0;
        }
        if (size || byte != EOF)
            return reader->line;
    }
    return NULL;
}
