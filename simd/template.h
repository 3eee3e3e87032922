/* All the vector stages, for the instruction set whose file includes this. That file defines the
 * operations in simd/vector.h, STAGES (the table's symbol) and STAGES_NAME. */
#include "simd/compact.h"
#include "simd/relocate.h"
#include "simd/scan_custom.h"
#include "simd/scan_wide.h"
#include "simd/shuffle_booleans.h"
#include "simd/shuffle_edges.h"
#include "simd/shuffle_fixed.h"
#include "simd/shuffle_numbers.h"
#include "simd/shuffle_padding.h"
#include "simd/shuffle_times.h"
#include "simd/utf8.h"

const struct stages STAGES = {
    .name = STAGES_NAME,
    .scan = scan_text,
    .scan_custom = scan_custom,
    .strip = strip,
    .relocate = relocate,
    .trim = trim,
    .empty_nulls = empty_nulls,
    .empty_token = empty_token,
    .strip_quotes = strip_quotes,
    .strip_spaces = strip_spaces,
#ifdef HAS_THIN
    .thin = thin,
#endif
    .compact = compact,
    .is_utf8 = is_utf8,
    .convert = {[FAST_INTEGER] = convert_integers,
                [FAST_FLOAT] = convert_floats,
                [FAST_DECIMAL] = convert_decimals,
                [FAST_OTHER_NUMBER] = convert_other_numbers,
                [FAST_DATE] = convert_times,
                [FAST_TIMESTAMP] = convert_times,
                [FAST_OTHER_TIME] = convert_times,
                [FAST_BOOL] = convert_booleans},
    .measure = measure,
    .may_hold_null_mark = may_hold_null_mark,
    .pack_text = pack_text,
    .pack_fixed = pack_fixed,
    .list_regular = list_regular,
    .transpose = transpose,
};
