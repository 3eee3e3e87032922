#include "cli/glyph.h"

#include <locale.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

/* Returns the length of the well-formed multi-byte sequence at `bytes`, or 0. */
static size_t decode(uint32_t *code, const unsigned char *bytes, size_t size)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;

    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size)
        return 0;
    *code = bytes[0] & (0x7F >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= least[length] && *code <= 0x10FFFF && !surrogate ? length : 0;
}

/* C1 controls; line separators, and marks that reorder the text after them; the BOM. */
static bool is_control(uint32_t code)
{
    return code <= 0x9F || code == 0x61C || code == 0x200E || code == 0x200F ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xFEFF;
}

/* The text is UTF-8 whatever the user's locale, and wcwidth knows only the current one. */
static int width_of(uint32_t code)
{
    static const char *const names[] = {"C.UTF-8", "en_US.UTF-8", ""};
    static size_t tried;
    static locale_t utf8;

    while (!utf8 && tried < sizeof names / sizeof *names)
        utf8 = newlocale(LC_CTYPE_MASK, names[tried++], (locale_t)0);
    locale_t previous = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(previous);
    return width < 0 ? 1 : width;
}

struct glyph glyph_of_byte(unsigned char byte)
{
    struct glyph glyph = {.text = {(char)byte}, .consumed = 1, .width = 1};

    if (byte == '\n' || byte == '\r' || byte == '\t')
        glyph.width = snprintf(glyph.text, sizeof glyph.text, "\\%c",
                               byte == '\n' ? 'n' : (byte == '\r' ? 'r' : 't'));
    else if (byte < ' ' || byte > '~')
        glyph.width = snprintf(glyph.text, sizeof glyph.text, "\\x%02x", byte);
    return glyph;
}

struct glyph glyph_next(const char *bytes, size_t size)
{
    uint32_t code;
    struct glyph glyph = {.consumed = decode(&code, (const unsigned char *)bytes, size)};

    if (!glyph.consumed)
        return glyph_of_byte(bytes[0]);
    if (is_control(code)) {
        glyph.width = snprintf(glyph.text, sizeof glyph.text, "\\u%04x", (uint16_t)code);
    } else {
        memcpy(glyph.text, bytes, glyph.consumed);
        glyph.width = width_of(code);
    }
    return glyph;
}

void print_escaped(FILE *stream, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        struct glyph glyph = glyph_next(bytes + done, size - done);
        fputs(glyph.text, stream);
        done += glyph.consumed;
    }
}
