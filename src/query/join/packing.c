/*     block:   row count | column | column ...
 *     column:  head | marks, if any is set | numbers | text
 *
 * Each part is padded to 8 bytes. The numbers of a text column are the sizes of its texts. */
#include "query/join/packing.h"

#include "schema/records.h"

struct packed_head {
    uint64_t base;  /* which each number is a difference from; for text, the size of it all */
    uint32_t width; /* of a number, in bytes. Wide values that need it are stored whole, in 16. */
    uint32_t has_marks;
};

static size_t padded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

#define EACH_WIDTH(X) X(int8_t) X(int16_t) X(int32_t) X(int64_t)

/* ---- Packing --------------------------------------------------------------------------------- */

static uint32_t width_of_differences(const uint64_t *numbers, size_t rows, uint64_t base)
{
    /* A difference fits in n signed bits if it equals its own double from bit n up. */
    uint64_t changes = 0;
#pragma GCC unroll 8
    for (size_t row = 0; row < rows; row++)
        changes |= (numbers[row] - base) ^ (numbers[row] - base) << 1;
    return changes >> 32 ? 8 : changes >> 16 ? 4 : changes >> 8 ? 2 : changes != 0;
}

static void pack_numbers(uint8_t *restrict out, uint32_t width, const uint64_t *numbers,
                         size_t rows, uint64_t base)
{
    switch (width) {
#define PACK(narrow)                                                                               \
    case sizeof(narrow):                                                                           \
        _Pragma("GCC unroll 8") for (size_t row = 0; row < rows; row++)((narrow *)out)[row] =      \
            (narrow)(numbers[row] - base);                                                         \
        break;
        EACH_WIDTH(PACK)
    default:
        break;
    }
}

/* What lies under a mark means nothing, so it must not widen the others. */
static void replace_marked(uint64_t *out, const uint64_t *numbers, const uint8_t *marks,
                           size_t rows)
{
    const uint8_t *unmarked = memchr(marks, 0, rows);
    const uint64_t usual = unmarked ? numbers[unmarked - marks] : 0;
    for (size_t row = 0; row < rows; row++)
        out[row] = marks[row] ? usual : numbers[row];
}

/* False if some value needs more than 64 bits. */
static bool narrow_wides(uint64_t *out, struct vector in, size_t rows)
{
    bool is_wider = false;
    for (size_t row = 0; row < rows; row++) {
        const struct wide value = in.marks[row] ? wide_of(0) : AT(in, wide, row);
        out[row] = value.low;
        is_wider |= value.high != wide_of((int64_t)value.low).high;
    }
    return !is_wider;
}

static uint64_t measure_texts(uint64_t *sizes, struct vector in, size_t rows)
{
    uint64_t total = 0;
    for (size_t row = 0; row < rows; row++)
        total += sizes[row] = in.marks[row] ? 0 : cursor_size(AT(in, text, row));
    return total;
}

static void pack_texts(uint8_t *out, struct vector in, size_t rows)
{
    for (size_t row = 0, end; row < rows; row = end) {
        end = row + 1;
        if (in.marks[row])
            continue;
        end = end_of_adjacent_texts(in, row, rows);
        const size_t size = (size_t)(AT(in, text, end - 1).end - AT(in, text, row).at);
        copy_text(out, AT(in, text, row).at, size);
        out += size;
    }
}

/* Returns room for one part, whose padding is cleared. `*at` moves past it. */
static uint8_t *next_part(uint8_t **at, size_t size)
{
    uint8_t *part = *at;
    *at += padded(size);
    if (size)
        memset(*at - 8, 0, 8);
    return part;
}

static bool pack_column(struct text *out, enum value_form form, struct vector in, size_t rows,
                        uint64_t *text_size, uint8_t *all_marks)
{
    uint64_t scratch[MOST_BLOCK_ROWS];
    scratch[0] = 0; /* for the compiler, which does not know that there are rows */
    const uint8_t marks = csvjet_merge_marks(in.marks, rows);
    const size_t text = form == FORM_text ? measure_texts(scratch, in, rows) : 0;
    const bool is_whole = form == FORM_wide && !narrow_wides(scratch, in, rows);
    const uint64_t *numbers = form == FORM_text || form == FORM_wide ? scratch : in.values;
    if (marks && form != FORM_text) {
        replace_marked(scratch, numbers, in.marks, rows);
        numbers = scratch;
    }
    const uint64_t base = form == FORM_text ? 0 : numbers[0];
    const uint32_t width = is_whole ? sizeof(wide_form) : width_of_differences(numbers, rows, base);
    const size_t size =
        sizeof(struct packed_head) + padded(marks ? rows : 0) + padded(rows * width) + padded(text);
    uint8_t *at = (uint8_t *)csvjet_text_reserve(out, size);
    if (!at)
        return false;
    out->size += size;
    *(struct packed_head *)next_part(&at, sizeof(struct packed_head)) =
        (struct packed_head){base + text, width, marks};
    if (marks)
        memcpy(next_part(&at, rows), in.marks, rows);
    if (is_whole)
        memcpy(at, in.values, rows * width);
    else
        pack_numbers(next_part(&at, rows * width), width, numbers, rows, base);
    if (text)
        pack_texts(next_part(&at, text), in, rows);
    *text_size += text;
    *all_marks |= marks;
    return true;
}

bool csvjet_pack_block(struct text *out, const struct vectors *block, uint64_t *text_size,
                       uint8_t *marks)
{
    const uint64_t rows = block->rows;
    csvjet_text_append(out, &rows, sizeof rows);
    for (size_t i = 0; i < block->count; i++)
        if (!pack_column(out, form_of(block->types[i]), block->columns[i], block->rows, text_size,
                         &marks[i]))
            return false;
    return !out->failed;
}

/* ---- Unpacking ------------------------------------------------------------------------------- */

static void unpack_numbers(uint64_t *restrict out, const uint8_t *in, uint32_t width, size_t rows,
                           uint64_t base)
{
    switch (width) {
#define UNPACK(narrow)                                                                             \
    case sizeof(narrow):                                                                           \
        _Pragma("GCC unroll 8") for (size_t row = 0; row < rows; row++) out[row] =                 \
            base + (uint64_t)(int64_t)((const narrow *)in)[row];                                   \
        break;
        EACH_WIDTH(UNPACK)
    default:
        for (size_t row = 0; row < rows; row++)
            out[row] = base;
    }
}

static void unpack_texts(struct unpacking *to, text_form *out, const struct packed_head *head,
                         const uint8_t *numbers, size_t rows)
{
    uint64_t sizes[MOST_BLOCK_ROWS];
    const uint8_t *text = numbers + padded(rows * head->width);
    if (to->text) {
        text = memcpy(to->text, text, head->base);
        to->text += head->base;
    }
    unpack_numbers(sizes, numbers, head->width, rows, 0);
    for (size_t row = 0; row < rows; text += sizes[row++])
        out[row] = (struct cursor){text, text + sizes[row]};
}

static void unpack_wides(wide_form *out, const struct packed_head *head, const uint8_t *numbers,
                         size_t rows)
{
    uint64_t lows[MOST_BLOCK_ROWS];
    if (head->width == sizeof *out) {
        memcpy(out, numbers, rows * sizeof *out);
        return;
    }
    unpack_numbers(lows, numbers, head->width, rows, head->base);
    for (size_t row = 0; row < rows; row++)
        out[row] = wide_of((int64_t)lows[row]);
}

/* Returns where the column ends. */
static const uint8_t *unpack_column(struct unpacking *to, size_t column, const uint8_t *packed,
                                    size_t rows)
{
    const enum value_form form = form_of(to->types[column]);
    const struct packed_head *head = (const struct packed_head *)packed;
    const uint8_t *marks = packed + sizeof *head;
    const uint8_t *numbers = marks + padded(head->has_marks ? rows : 0);
    const uint8_t *end =
        numbers + padded(rows * head->width) + padded(form == FORM_text ? head->base : 0);
    if (to->is_wanted && !to->is_wanted[column])
        return end;
    const struct vector out = to->columns[column];
    if (head->has_marks)
        memcpy(out.marks + to->row, marks, rows);
    else if (out.marks)
        memset(out.marks + to->row, 0, rows);
    if (form == FORM_text)
        unpack_texts(to, &AT(out, text, to->row), head, numbers, rows);
    else if (form == FORM_wide)
        unpack_wides(&AT(out, wide, to->row), head, numbers, rows);
    else
        unpack_numbers((uint64_t *)out.values + to->row, numbers, head->width, rows, head->base);
    return end;
}

void csvjet_unpack_blocks(struct unpacking *to, struct cursor packed)
{
    while (packed.at < packed.end) {
        const size_t rows = *(const uint64_t *)packed.at;
        packed.at += sizeof(uint64_t);
        for (size_t i = 0; i < to->count; i++)
            packed.at = unpack_column(to, i, packed.at, rows);
        to->row += rows;
    }
}
