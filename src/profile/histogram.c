#include "profile/histogram.h"

#include "base/text.h"

/* Widens the bins, by as little as will do, until they cover the new values too. */
static void cover(struct histogram *histogram, const struct scaled_values *values)
{
    const struct histogram old = *histogram;
    int shift = old.bin_count ? MAX(old.shift, values->shift) : values->shift;
    int64_t first = floor_shift(values->least, shift - values->shift);
    int64_t last = floor_shift(values->greatest, shift - values->shift);
    if (old.bin_count) {
        first = MIN(first, floor_shift(old.first, shift - old.shift));
        last = MAX(last, floor_shift(old.first + (int64_t)(old.bin_count - 1), shift - old.shift));
    }
    for (; (uint64_t)last - (uint64_t)first >= HISTOGRAM_BINS; shift++) {
        first >>= 1;
        last >>= 1;
    }
    *histogram =
        (struct histogram){.bin_count = (size_t)(last - first) + 1, .shift = shift, .first = first};
    for (size_t i = 0; i < old.bin_count; i++)
        histogram->counts[floor_shift(old.first + (int64_t)i, shift - old.shift) - first] +=
            old.counts[i];
}

void csvjet_histogram_add(struct histogram *histogram, const struct scaled_values *values)
{
    cover(histogram, values);
    const int bits = MIN(histogram->shift - values->shift, 63);
    const int64_t first = histogram->first, *scaled = values->values;
    const size_t count = values->count;
    /* Most values often share a bin. With two sets of bins, each addition need not wait for the one
     * before it. */
    uint64_t counts[2][HISTOGRAM_BINS] = {{0}};
    size_t i = 0;
    for (; !values->weights && i + 1 < count; i += 2) {
        counts[0][(scaled[i] >> bits) - first]++;
        counts[1][(scaled[i + 1] >> bits) - first]++;
    }
    for (; i < count; i++)
        counts[0][(scaled[i] >> bits) - first] += values->weights ? values->weights[i] : 1;
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        histogram->counts[bin] += counts[0][bin] + counts[1][bin];
}

void csvjet_histogram_merge(struct histogram *histogram, const struct histogram *other)
{
    int64_t bins[HISTOGRAM_BINS];
    if (!other->bin_count)
        return;
    for (size_t i = 0; i < other->bin_count; i++)
        bins[i] = other->first + (int64_t)i;
    const struct scaled_values values = {bins,         other->counts, other->bin_count,
                                         other->shift, bins[0],       bins[other->bin_count - 1]};
    csvjet_histogram_add(histogram, &values);
}
