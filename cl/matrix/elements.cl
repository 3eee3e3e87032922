/* The elements of one matrix. The host defines ELEMENT, an unsigned type of their size; the
 * FRACTION_BITS of their float format, or 0; and their range as integers. */

#define ELEMENT_FORMAT format_of_element(sizeof(ELEMENT), FRACTION_BITS)

#if FRACTION_BITS
#define NULL_ELEMENT ((ELEMENT)nan_of(ELEMENT_FORMAT))
#else
#define NULL_ELEMENT 0 /* the host refuses nulls */
#endif

INLINE struct exact_value read_value(__global const struct matrix_column *column,
                                     __global const uchar *values, ulong row)
{
    return exact_value_at(column, values, row, FRACTION_BITS);
}

/* False if the value does not fit. */
INLINE bool make_element(struct exact_value value, ELEMENT *element)
{
    ulong bits;
    const bool fits = FRACTION_BITS ? float_element(ELEMENT_FORMAT, value, &bits)
                                    : integer_element(MOST_NEGATIVE, MOST_POSITIVE, value, &bits);
    *element = (ELEMENT)bits;
    return fits;
}
