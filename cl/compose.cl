/* Makes a new batch from columns that are on the device: picks the rows that a filter kept, puts
 * defaults in place of nulls, and adds constant and computed columns. */

#define COMPOSE_ARGUMENTS                                                                          \
    __global const struct column_recipe *recipes, uint lines, uint rows,                           \
        __global const uchar *arena, __global const uchar *computed, ulong kept_rows
#define ORIGINS                                                                                    \
    {                                                                                              \
        (__global const uchar *)recipes, arena, computed, kept_rows                                \
    }

/* Everything that values are taken from. */
struct origins {
    __global const uchar *fills, *arena, *computed;
    ulong kept_rows; /* in `computed`: the arena's row for each new one; or NO_PLACE for the same */
};

/* The bytes of one value. A null has none. For a bool, `size` is the value. */
struct taken_value {
    __global const uchar *at;
    uint size;
    bool is_valid;
};

INLINE struct taken_value take_from_arena(struct origins from,
                                          __global const struct column_recipe *recipe, uint row)
{
    if (from.kept_rows != NO_PLACE)
        row = (uint)((__global const ulong *)(from.computed + from.kept_rows))[row];
    __global const uchar *values = from.arena + recipe->values;
    __global const uint *words = (__global const uint *)values;
    struct taken_value found = {
        values + (size_t)row * recipe->width, recipe->width,
        bit_at((__global const uint *)(from.arena + recipe->validity), row)};
    if (recipe->kind == KIND_BOOL) {
        found.size = bit_at(words, row);
    } else if (recipe->kind == KIND_TEXT) {
        found.at = from.arena + recipe->data + words[row];
        found.size = words[row + 1] - words[row];
    }
    return found;
}

INLINE struct taken_value take_from_query(struct origins from,
                                          __global const struct column_recipe *recipe, uint row)
{
    __global const uchar *value = from.computed + recipe->values + (size_t)row * recipe->from_width;
    __global const ulong *words = (__global const ulong *)value;
    struct taken_value found = {value, recipe->from_width, !from.computed[recipe->validity + row]};
    if (recipe->kind == KIND_BOOL) {
        found.size = words[0] != 0;
    } else if (recipe->kind >= KIND_PADDED) {
        found.at = from.computed + recipe->data + words[0];
        found.size = (uint)words[1];
    }
    return found;
}

INLINE struct taken_value take_value(struct origins from,
                                     __global const struct column_recipe *recipe, uint row)
{
    struct taken_value found = {from.fills, 0, false};
    if (recipe->origin == FROM_ARENA)
        found = take_from_arena(from, recipe, row);
    else if (recipe->origin == FROM_QUERY)
        found = take_from_query(from, recipe, row);
    if (!found.is_valid) {
        found.is_valid = recipe->fill != NO_PLACE;
        found.at = from.fills + (found.is_valid ? recipe->fill : 0);
        found.size = !found.is_valid             ? 0
                     : recipe->kind == KIND_BOOL ? *found.at
                                                 : recipe->fill_size;
    }
    return found;
}

/* A line of the launch for each column of text. Sums the bytes of each group's rows.
 *
 * A spare line does not return early. After a barrier that some groups skip, pocl can make every
 * work-item take the branch of the first. */
KERNEL measure_composed(COMPOSE_ARGUMENTS, __global uint *sums, uint pitch)
{
    __local uint slots[SCAN_SLOTS];
    const struct origins from = ORIGINS;
    const uint line = min(launch_line(), lines - 1);
    __global const struct column_recipe *recipe = recipes + recipes[line].of_line;
    const uint row = get_global_id(0);
    uint total, size = 0;
    if (row < rows)
        size = recipe->width ? recipe->width : take_value(from, recipe, row).size;
    sum_before(slots, size, &total, 0);
    if (get_local_id(0) == 0 && line == launch_line())
        sums[line * pitch + get_group_id(0)] = total;
}

/* The same lines, once those sums have been added up. */
KERNEL compose_offsets(COMPOSE_ARGUMENTS, __global uchar *out, __global const uint *sums,
                       uint pitch)
{
    __local uint slots[SCAN_SLOTS];
    const struct origins from = ORIGINS;
    const uint line = min(launch_line(), lines - 1);
    __global const struct column_recipe *recipe = recipes + recipes[line].of_line;
    __global uint *offsets = (__global uint *)(out + recipe->to_values);
    const uint row = get_global_id(0);
    const bool has_offset = line == launch_line() && row < rows && recipe->kind == KIND_TEXT;
    const uint size = has_offset ? take_value(from, recipe, row).size : 0;
    uint total;
    const uint before = sum_before(slots, size, &total, 0);
    if (has_offset)
        offsets[row + 1] = sums[line * pitch + get_group_id(0)] + before + size;
    if (has_offset && !row)
        offsets[0] = 0;
}

/* A line of the launch for each column. Writes its validity, and its values unless they are text.
 */
KERNEL compose_values(COMPOSE_ARGUMENTS, __global uchar *out)
{
    const struct origins from = ORIGINS;
    const uint row = get_global_id(0);
    if (launch_line() >= lines || row - row % BITMAP_ROWS >= rows)
        return;
    __global const struct column_recipe *recipe = recipes + launch_line();
    const struct taken_value found = take_value(from, recipe, min(row, rows - 1));
    publish_bit((__global uint *)(out + recipe->to_validity), row, row < rows && found.is_valid);
    if (recipe->kind == KIND_BOOL)
        publish_bit((__global uint *)(out + recipe->to_values), row, row < rows && found.size);
    if (row >= rows || (recipe->kind != KIND_NUMBER && recipe->kind != KIND_FLOAT32))
        return;
    /* A query's wide values are aligned only to 8 bytes, so their halves are loaded apart. */
    const struct placement low_half = {FAST_NONE, (uchar)min(found.size, 8U)};
    ulong2 value = load_value(found.at, 0, low_half);
    if (found.size == sizeof value)
        value.y = ((__global const ulong *)found.at)[1];
    if (recipe->kind == KIND_FLOAT32 && found.size == sizeof(ulong))
        value.x = float_of_parts(AS_FLOAT32, parts_of_float(AS_FLOAT64, value.x));
    store_value(out + recipe->to_values, row, recipe->width, value.x, value.y);
}

/* The row that holds byte `position` of a column of text. It is `first` or a later one. */
INLINE uint row_holding(__global const uint *offsets, uint first, uint rows, uint position)
{
    if (offsets[first + 1] > position)
        return first;
    for (uint last = rows - 1; first < last;) {
        const uint middle = first + (last - first) / 2;
        if (offsets[middle + 1] > position)
            last = middle;
        else
            first = middle + 1;
    }
    return first;
}

/* The lines of measure_composed again. The work is shared out by the bytes written, so it does not
 * matter how long the values are. */
KERNEL compose_text(COMPOSE_ARGUMENTS, __global uchar *out)
{
    const struct origins from = ORIGINS;
    if (launch_line() >= lines)
        return;
    __global const struct column_recipe *recipe = recipes + recipes[launch_line()].of_line;
    __global const uint *offsets = (__global const uint *)(out + recipe->to_values);
    __global ulong *words = (__global ulong *)(out + recipe->to_data);
    const uint share = COMPOSED_WORDS * 8, width = recipe->width;
    for (ulong first = get_global_id(0) * share; first < recipe->text_size;
         first += get_global_size(0) * share) {
        const uint end = min((uint)first + share, recipe->text_size);
        ulong word = 0;
        for (uint at = (uint)first, row = 0; at < end; row++) {
            row = width ? at / width : row_holding(offsets, row, rows, at);
            const struct taken_value found = take_value(from, recipe, row);
            const uint start = width ? row * width : offsets[row];
            for (const uint stop = min(start + (width ? width : found.size), end); at < stop;) {
                word |= (ulong)(at - start < found.size ? found.at[at - start] : 0) << at % 8 * 8;
                if (++at % 8 == 0 || at == end) {
                    words[(at - 1) / 8] = word;
                    word = 0;
                }
            }
        }
    }
}
