#include "base/notices.h"

void csvjet_notice(struct notices *notices, struct place place, const char *format, ...)
{
    struct text line = {0};
    va_list arguments;
    va_start(arguments, format);
    csvjet_describe(&line, place, format, arguments);
    va_end(arguments);
    if (line.failed || csvjet_names_add(&notices->lines, line.data) == NOT_FOUND)
        notices->out_of_memory = true;
    csvjet_text_free(&line);
}

void csvjet_notices_move(struct notices *to, struct notices *from)
{
    for (size_t i = 0; i < from->lines.count; i++)
        to->out_of_memory |= csvjet_names_add(&to->lines, from->lines.items[i]) == NOT_FOUND;
    to->out_of_memory |= from->out_of_memory;
    csvjet_names_free(&from->lines);
}
