/* Columns become rows. A work-group reads a tile down its columns, keeps it in local memory, and
 * writes it along its rows, so that neighbouring work-items always touch neighbouring addresses.
 * Neighbouring groups take the same rows, so the cache joins what they write into whole lines. */

KERNEL fill_matrix(struct matrix_shape shape, __global struct matrix_column *columns,
                   __global ELEMENT *matrix, __global const uchar *m0, __global const uchar *m1,
                   __global const uchar *m2, __global const uchar *m3, __global const uchar *m4,
                   __global const uchar *m5, __global const uchar *m6, __global const uchar *m7)
{
    __local ELEMENT tile[TILE_SLOTS(sizeof(ELEMENT))];
    const uint across = get_group_id(0) % shape.tiles_across;
    const uint first_column = shape.first_column + across * shape.tile_columns;
    const uint width = min(shape.tile_columns, shape.end_column - first_column), pitch = width | 1;
    const ulong first_row = (ulong)(get_group_id(0) / shape.tiles_across) << shape.row_shift;
    const uint height = (uint)min((ulong)1 << shape.row_shift, shape.rows - first_row);

    for (uint i = get_local_id(0); i < width << shape.row_shift; i += GROUP_SIZE) {
        const uint x = i >> shape.row_shift, y = i - (x << shape.row_shift);
        if (y >= height)
            continue;
        __global struct matrix_column *column = columns + first_column + x;
        const uint m = column->memory;
        __global const uchar *memory = m < 4 ? (m < 2    ? (m ? m1 : m0)
                                                : m == 2 ? m2
                                                         : m3)
                                             : (m < 6    ? (m == 4 ? m4 : m5)
                                                : m == 6 ? m6
                                                         : m7);
        const ulong row = first_row + y, validity = column->validity;
        const bool is_valid = validity == NO_NULLS || (memory[validity + row / 8] >> row % 8 & 1);
        ELEMENT element;
        if (!make_element(read_value(column, memory + column->values, row), &element) && is_valid)
            note_first(&column->misfit, (uint)min(row, (ulong)UINT_MAX - 1));
        tile[y * pitch + x] = is_valid ? element : NULL_ELEMENT;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __global ELEMENT *corner = matrix + first_row * shape.columns + first_column;
    for (uint i = get_local_id(0); i < width * height; i += GROUP_SIZE) {
        const uint y = i / width, x = i - y * width;
        corner[(ulong)y * shape.columns + x] = tile[y * pitch + x];
    }
}
