/* Probes of the join tables and key filters that the host has built, and copied to the device. */

/* In place of a build row, where `in` is neither true nor false. */
#define UNKNOWN_ROW 0xfffffffeU

#define JOINS ((__global const struct device_joins *)in.joins)
#define ARRAY(type, offset) ((__global const type *)(in.joins + (offset)))

/* A key that has overflowed is kept, so that the fault is seen. */
INLINE bool passes_key_filter(struct sources in, uint number, uint form, union value key,
                              uchar mark)
{
    __global const struct device_filter *filter = &JOINS->filters[number];
    const ulong place = (ulong)key.integer - (ulong)filter->least;
    if (mark)
        return mark != MARK_NULL;
    if (form == FORM_integer && place > filter->span)
        return false;
    if (form == FORM_integer && filter->is_bitmap)
        return ARRAY(uint, filter->words)[place / 32] >> place % 32 & 1;
    const ulong hash = hash_value(filter->seed, form, key);
    return !(bloom_bits(hash) &
             ~ARRAY(ulong, filter->words)[hashed_bucket(hash, filter->word_count)]);
}

/* Returns the mark. A row that the table does not have is all nulls. */
INLINE uchar load_build(struct sources in, uint number, uint column, uint form, uint row,
                        union value *out)
{
    __global const struct device_table *table = &JOINS->tables[number];
    const struct table_column place = ARRAY(struct table_column, table->columns)[column];
    const uchar mark = row >= UNKNOWN_ROW ? MARK_NULL
                       : place.marks      ? ARRAY(uchar, place.marks)[row]
                                          : 0;
    if (form == FORM_text) {
        const struct wide ends = mark ? make_wide(table->host_text, table->host_text)
                                      : ARRAY(struct wide, place.values)[row];
        out->text = text_at(ARRAY(uchar, table->text + (ends.low - table->host_text)),
                            ends.high - ends.low);
    } else if (form == FORM_wide) {
        out->wide = mark ? wide_of(0) : ARRAY(struct wide, place.values)[row];
    } else {
        out->integer = mark ? 0 : ARRAY(long, place.values)[row];
    }
    return mark;
}

/* One probe row's way through a bucket. */
struct search {
    ulong hash;
    uint at, end; /* entries */
    bool has_match, is_unknown, is_done;
};

/* `key` counts only if the table is ranked, and so has one key, which is an integer. */
INLINE struct search start_search(struct sources in, uint number, uint rules, ulong hash, long key,
                                  uchar marks)
{
    __global const struct device_table *table = &JOINS->tables[number];
    struct search search = {hash, 0, 0, false, false, false};
    search.is_unknown = rules & NULL_KEY_IS_UNKNOWN && table->row_count &&
                        (marks || table->entry_count < table->row_count);
    const uint bucket = marks || !table->entry_count ? NO_BUCKET
                        : table->ranks  ? ranked_bucket(ARRAY(struct rank_word, table->ranks),
                                                        table->least, table->span, key)
                        : table->hashes ? hashed_bucket(hash, table->bucket_count)
                                        : 0;
    if (bucket != NO_BUCKET) {
        search.at = table->starts ? ARRAY(uint, table->starts)[bucket] : bucket;
        search.end = table->starts ? ARRAY(uint, table->starts)[bucket + 1] : bucket + 1;
    }
    return search;
}

/* The next build row whose keys have the same hash, or NO_ROW. The budget keeps a kernel short,
 * since nothing can cancel it. */
INLINE uint next_candidate(struct sources in, uint number, struct search *search, uint *budget,
                           uint *faults)
{
    __global const struct device_table *table = &JOINS->tables[number];
    while (search->at < search->end) {
        if (!*budget) {
            *faults |= FAULT_TOO_MANY_PAIRS;
            break;
        }
        --*budget;
        const uint entry = search->at++;
        if (!table->hashes || ARRAY(ulong, table->hashes)[entry] == search->hash)
            return table->rows ? ARRAY(uint, table->rows)[entry] : entry;
    }
    return NO_ROW;
}

INLINE bool passes_test(uint rules, struct search *search, long truth, uchar mark, uint *faults)
{
    *faults |= mark;
    search->is_unknown |= rules & NULL_TEST_IS_UNKNOWN && mark;
    return !mark && truth;
}

/* Takes the search's next match, which is NO_ROW after the last. Returns whether the probe row goes
 * on to the next step with it. */
INLINE bool settle_match(struct sources in, uint number, uint rules, struct search *search,
                         uint *row, uint *faults)
{
    const bool is_match = *row != NO_ROW, is_first = !search->has_match;
    search->has_match |= is_match;
    search->is_done = !is_match || !(rules & SEEKS_EVERY_MATCH);
    if (is_match && rules & MARKS_BUILD_ROWS)
        in.findings[JOINS->tables[number].findings + *row] = true;
    if (is_match && !is_first && rules & ALLOWS_ONE_MATCH)
        *faults |= FAULT_IN_A_ROW;
    if (!is_match && search->is_unknown)
        *row = UNKNOWN_ROW;
    return is_match ? rules & KEEPS_MATCHED : is_first && rules & KEEPS_UNMATCHED;
}

#if PROBES
/* Runs every filter and probe of the chain on each row. The first launch counts the items, and
 * notes in `starts` where in its work-group's each row's begin. After a prefix sum of `sums`, a
 * second launch walks only the rows that have items, and lists them. */
KERNEL match_rows(SOURCE_PARAMETERS, __global uint *starts, __global uint *sums, uint budget,
                  uint lists)
{
    __local uint slots[SCAN_SLOTS];
    const struct sources in = SOURCES;
    const uint row = get_global_id(0), start = row >= rows ? NO_ROW : lists ? starts[row] : 0;
    uint count = 0, faults = 0, total;
    if (start != NO_ROW)
        count = walk_chain(
            in, row, budget,
            lists ? items + (size_t)(sums[get_group_id(0)] + start) * (1 + PROBES) : 0, &faults);
    report_faults(report, faults);
    const uint before = sum_before(slots, count, &total, 0);
    if (!lists && row < rows)
        starts[row] = count ? before : NO_ROW;
    if (!lists && get_local_id(0) == 0)
        sums[get_group_id(0)] = total;
}
#endif
