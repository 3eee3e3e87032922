/* Moves the buffers of batches into whole columns, and gives a column the form of a tensor.
 *
 * A launch takes all the pieces that go from one block of memory to another, since a launch for
 * each column of each batch would cost as much as parsing. Its pieces write to different buffers,
 * and launches run in order, so a piece may merge its first word with what is there. */

/* The elements that this work-item takes: neighbours take neighbouring ones. */
struct turn {
    ulong first, step;
};

static uint bitmap_word(__global const uchar *memory, ulong bitmap, ulong word)
{
    return bitmap == NO_BUFFER ? ~0u : ((__global const uint *)(memory + bitmap))[word];
}

static uint bitmap_bit(__global const uchar *memory, ulong bitmap, ulong bit)
{
    return bitmap_word(memory, bitmap, bit / 32) >> (bit % 32) & 1;
}

static uint low_bits(ulong count)
{
    return count >= 32 ? ~0u : (1u << (uint)count) - 1;
}

static ulong offset_at(__global const uchar *memory, struct piece piece, ulong row)
{
    if (piece.from == NO_BUFFER)
        return 0;
    return piece.width == 8 ? ((__global const ulong *)(memory + piece.from))[row]
                            : ((__global const uint *)(memory + piece.from))[row];
}

/* The piece's bits from number `bit`, which is one of them. Any after its last are unspecified. */
static uint bits_from(__global const uchar *memory, struct piece piece, ulong bit)
{
    const ulong at = piece.base + bit;
    const uint shift = (uint)(at % 32), word = bitmap_word(memory, piece.from, at / 32) >> shift;
    return shift && bit + 32 - shift < piece.count
               ? word | bitmap_word(memory, piece.from, at / 32 + 1) << (32 - shift)
               : word;
}

static ulong moved_offset(__global const uchar *memory, struct piece piece, ulong row)
{
    return piece.base + offset_at(memory, piece, row) - offset_at(memory, piece, 0);
}

static void count_nulls(__global const uchar *from, __global uchar *to, struct piece piece,
                        struct turn turn)
{
    uint nulls = 0;
    for (ulong word = turn.first; word < (piece.count + 31) / 32; word += turn.step)
        nulls += popcount(~bitmap_word(from, piece.from, word) & low_bits(piece.count - 32 * word));
    if (nulls)
        atomic_add((volatile __global uint *)to, nulls);
}

/* By aligned words of the destination, and by bytes at its two ends. */
static void append_bytes(__global const uchar *from, __global uchar *to, struct piece piece,
                         struct turn turn)
{
    __global const uchar *source = from + piece.from;
    __global uchar *out = to + piece.position;
    const ulong head = min((8 - piece.position % 8) % 8, piece.count);
    const ulong words = (piece.count - head) / 8, tail = head + 8 * words;
    const uint shift = 8 * (uint)((piece.from + head) % 8);
    __global const ulong *in = (__global const ulong *)from + (piece.from + head) / 8;
    for (ulong i = turn.first; i < head; i += turn.step)
        out[i] = source[i];
    for (ulong i = turn.first; i < words; i += turn.step)
        ((__global ulong *)(out + head))[i] =
            shift ? in[i] >> shift | in[i + 1] << (64 - shift) : in[i];
    for (ulong i = turn.first; i < piece.count - tail; i += turn.step)
        out[tail + i] = source[tail + i];
}

/* The bits after the last are cleared. */
static void append_bits(__global const uchar *from, __global uchar *to, struct piece piece,
                        struct turn turn)
{
    __global uint *out = (__global uint *)to + piece.position / 32;
    const uint shift = (uint)(piece.position % 32);
    const ulong end = shift + piece.count;
    for (ulong i = turn.first; i < (end + 31) / 32; i += turn.step) {
        uint word = 32 * i < piece.count ? bits_from(from, piece, 32 * i) << shift : 0;
        if (shift)
            word |=
                i ? bits_from(from, piece, 32 * (i - 1)) >> (32 - shift) : out[0] & low_bits(shift);
        out[i] = word & low_bits(end - 32 * i);
    }
}

static void fill_nulls(__global const uchar *from, __global uchar *to, __global const uchar *fill,
                       struct piece piece, struct turn turn)
{
    const ulong width = piece.width;
    for (ulong row = turn.first; row < piece.count; row += turn.step) {
        __global const uchar *value =
            bitmap_bit(from, piece.validity, row) ? from + piece.from + row * width : fill;
        if (width == 8)
            ((__global ulong *)to)[row] = *(__global const ulong *)value;
        else if (width == 4)
            ((__global uint *)to)[row] = *(__global const uint *)value;
        else
            for (ulong i = 0; i < width; i++)
                to[row * width + i] = value[i];
    }
}

/* Each piece from number `first` has `groups` work-groups. The fill follows the table's `total`. */
__kernel void run_pieces(__global const uchar *from, __global uchar *destination,
                         __global const struct piece *pieces, ulong total, ulong first, uint groups)
{
    const struct piece piece = pieces[first + get_group_id(0) / groups];
    const struct turn turn = {(ulong)(get_group_id(0) % groups) * GROUP_SIZE + get_local_id(0),
                              (ulong)groups * GROUP_SIZE};
    __global const uchar *fill = (__global const uchar *)(pieces + total);
    __global uchar *to = destination + piece.to;
    switch (piece.kind) {
    case PIECE_COUNT_NULLS:
        count_nulls(from, to, piece, turn);
        break;
    case PIECE_BYTES:
        append_bytes(from, to, piece, turn);
        break;
    case PIECE_BITS:
        append_bits(from, to, piece, turn);
        break;
    case PIECE_OFFSETS:
        for (ulong row = turn.first; row < piece.count + 1; row += turn.step)
            ((__global uint *)to)[piece.position + row] = (uint)moved_offset(from, piece, row);
        break;
    case PIECE_LARGE_OFFSETS:
        for (ulong row = turn.first; row < piece.count + 1; row += turn.step)
            ((__global ulong *)to)[piece.position + row] = moved_offset(from, piece, row);
        break;
    case PIECE_SPREAD:
        for (ulong row = turn.first; row < piece.count; row += turn.step)
            to[row] = bitmap_bit(from, piece.validity, row) ? bitmap_bit(from, piece.from, row)
                                                            : *fill != 0;
        break;
    default:
        fill_nulls(from, to, fill, piece, turn);
    }
}
