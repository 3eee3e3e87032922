#include "python/native/pandas/texts.h"

#include <stdlib.h>
#include <string.h>

#include "base/crew.h"
#include "base/float_mode.h"
#include "schema/evidence.h"
#include "values/cell.h"
#include "values/powers.h"

enum {
    ROWS_IN_TASK = 1 << 15,
    LONGEST_FOLDED = 16,
    /* Digits are copied here to drop their separators. A longer number stays text. */
    LONGEST_GROUPED = 512,
    /* With more digits than this, +4712345678 is more likely a telephone number than a gain. */
    LONGEST_PLUS_NUMBER = 6
};

static struct cursor text_at(const struct texts *texts, size_t row)
{
    return (struct cursor){texts->data + texts->offsets[row],
                           texts->data + texts->offsets[row + 1]};
}

static size_t size_of(struct cursor text)
{
    return (size_t)(text.end - text.at);
}

static bool is_missing(const struct texts *texts, size_t row)
{
    return texts->missing && texts->missing[row];
}

static void run_tasks(const struct texts *texts, size_t threads,
                      void (*run)(void *state, size_t task), void *state)
{
    const size_t tasks = (texts->count + ROWS_IN_TASK - 1) / ROWS_IN_TASK;
    struct crew crew;
    csvjet_crew_init(&crew, tasks > 1 ? MIN(threads, MOST_THREADS) : 1, NULL, NULL);
    (void)csvjet_crew_for_each(&crew, tasks, run, state, NULL);
    csvjet_crew_stop(&crew);
}

static size_t end_of_task(const struct texts *texts, size_t task)
{
    return MIN((task + 1) * ROWS_IN_TASK, texts->count);
}

/* ---- Words ----------------------------------------------------------------------------------- */

static bool is_among(const struct texts *words, const uint8_t *text, size_t size)
{
    for (size_t low = 0, high = words->count; low < high;) {
        const size_t middle = (low + high) / 2;
        const struct cursor word = text_at(words, middle);
        const int order = size == size_of(word)  ? memcmp(text, word.at, size)
                          : size < size_of(word) ? -1
                                                 : 1;
        if (!order)
            return true;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return false;
}

static uint8_t lower_case(uint8_t byte)
{
    return (uint8_t)(byte | ((uint32_t)byte - 'A' < 26) << 5);
}

void csvjet_python_find_words(const struct texts *texts, const struct texts *words, int folds_case,
                              uint8_t *found)
{
    /* By first byte, a bit for each size that a word has. It spares most rows the search. */
    uint64_t sizes[256] = {0};
    for (size_t i = 0; i < words->count; i++) {
        const struct cursor word = text_at(words, i);
        sizes[size_of(word) ? lower_case(*word.at) : 0] |= (uint64_t)1 << size_of(word) % 64;
    }
    for (size_t row = 0; row < texts->count; row++) {
        const struct cursor text = text_at(texts, row);
        const size_t size = size_of(text);
        found[row] = sizes[size ? lower_case(*text.at) : 0] >> size % 64 & 1;
        if (!found[row])
            continue;
        uint8_t folded[LONGEST_FOLDED];
        const bool is_folded = folds_case && size <= sizeof folded;
        for (size_t i = 0; is_folded && i < size; i++)
            folded[i] = lower_case(text.at[i]);
        found[row] = is_among(words, is_folded ? folded : text.at, size);
    }
}

/* ---- Numbers --------------------------------------------------------------------------------- */

struct number_reading {
    const struct texts *texts;
    struct rules rules;
    uint32_t thousands;
    uint64_t *integers;
    double *floats;
    atomic_bool has_other_text;
    pthread_mutex_t lock; /* for the next two */
    uint64_t evidence;
    int findings;
};

static bool is_white(uint8_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static struct cursor without_white(struct cursor text)
{
    while (text.at < text.end && is_white(*text.at))
        text.at++;
    while (text.at < text.end && is_white(text.end[-1]))
        text.end--;
    return text;
}

/* pandas lets a separator follow any digit before the point, so 12,34,567 is a number too. */
static struct cursor without_separators(struct cursor text, uint32_t thousands, uint8_t *copy)
{
    if (thousands == NO_BYTE || size_of(text) > LONGEST_GROUPED)
        return text;
    uint8_t *to = copy;
    if (peek(&text) == '-' || peek(&text) == '+')
        *to++ = *text.at++;
    while (is_digit(peek(&text))) {
        *to++ = *text.at++;
        while (take(&text, thousands))
            continue;
    }
    memcpy(to, text.at, size_of(text));
    return (struct cursor){copy, to + size_of(text)};
}

/* Returns the value's evidence, and adds to `findings`. */
static uint64_t read_one_number(const struct number_reading *reading, size_t row, int *findings)
{
    uint8_t copy[LONGEST_GROUPED];
    const struct cursor field = text_at(reading->texts, row), bare = without_white(field);
    const struct cursor text = without_separators(bare, reading->thousands, copy);
    struct number number;
    uint32_t evidence = scan_number(&reading->rules, text, false, &number);
    const bool is_finite = number.kind == NUMBER_FINITE, is_integer = spells_integer(evidence);
    if ((evidence & NOT_NUMBER) || number.kind == NUMBER_NAN ||
        (!is_finite && size_of(bare) != size_of(field)))
        return NOT_NUMBER;

    if (peek(&text) == '+' && size_of(number.digits) <= LONGEST_PLUS_NUMBER &&
        (*number.digits.at != '0' || size_of(number.digits) == 1))
        evidence &= ~(uint32_t)SAW_CODE;
    const uint64_t bits = float_bits(&reading->rules, &number, false, &evidence);
    if (is_finite && (!is_integer || number.dropped) && !(evidence & SAW_OUT_OF_RANGE))
        evidence |= changed_digits(&reading->rules, &number, is_integer, bits, 0);
    memcpy(&reading->floats[row], &bits, sizeof bits);
    reading->integers[row] = number.negative ? 0 - number.significand : number.significand;
    if (!is_finite || !is_integer)
        *findings |= FOUND_FLOAT;
    else if (number.dropped || (number.negative && (evidence & SAW_ABOVE_INT64)))
        *findings |= FOUND_ABOVE_UINT64;
    return evidence | counts_of_number(&number, evidence);
}

static void read_some_numbers(void *state, size_t task)
{
    struct number_reading *reading = state;
    if (reading->has_other_text)
        return;
    const unsigned mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    uint64_t evidence = 0;
    int findings = 0;
    const size_t end = end_of_task(reading->texts, task);
    for (size_t row = task * ROWS_IN_TASK; row < end && !(evidence & NOT_NUMBER); row++) {
        reading->integers[row] = 0;
        reading->floats[row] = __builtin_nan("");
        if (!is_missing(reading->texts, row))
            evidence = join_evidence(evidence, read_one_number(reading, row, &findings));
    }
    swap_float_mode(mode);
    if (evidence & NOT_NUMBER)
        reading->has_other_text = true;
    pthread_mutex_lock(&reading->lock);
    reading->evidence = join_evidence(reading->evidence, evidence);
    reading->findings |= findings;
    pthread_mutex_unlock(&reading->lock);
}

static int findings_of(uint64_t evidence)
{
    const uint64_t others = NOT_BOOL | NOT_DATE | NOT_TIME | SAW_VALUE;
    const bool has_bare_exponent =
        digit_count(evidence, HAS_INTEGER) &&
        (evidence & (SAW_BARE_EXPONENT | SAW_FRACTION)) == SAW_BARE_EXPONENT;
    const uint32_t type = csvjet_infer_type(evidence | others, false).id;
    const bool floats_change = type == TYPE_DECIMAL || (type == TYPE_STRING && !has_bare_exponent);
    return (evidence & SAW_NEGATIVE ? FOUND_NEGATIVE : 0) |
           (evidence & SAW_ABOVE_INT64 ? FOUND_ABOVE_INT64 : 0) |
           (evidence & SAW_CODE ? FOUND_CODE : 0) |
           (evidence & SAW_OUT_OF_RANGE ? FOUND_OUT_OF_RANGE : 0) |
           (has_bare_exponent ? FOUND_BARE_EXPONENT : 0) |
           (floats_change ? FOUND_TOO_MANY_DIGITS : 0);
}

/* NOLINTBEGIN(readability-non-const-parameter): the tasks write through them */
int csvjet_python_read_numbers(const struct texts *texts, uint32_t point, uint32_t thousands,
                               size_t threads, uint64_t *integers, double *floats)
/* NOLINTEND(readability-non-const-parameter) */
{
    struct number_reading reading = {.texts = texts,
                                     .rules = {.point = (uint8_t)point, .thousands_is_given = true},
                                     .thousands = thousands,
                                     .integers = integers,
                                     .floats = floats,
                                     .lock = PTHREAD_MUTEX_INITIALIZER};
    csvjet_fill_powers_of_ten(&reading.rules);
    /* Most text shows in its first value that it is not worth a thread. */
    size_t first = 0;
    while (first < texts->count && is_missing(texts, first))
        first++;
    int ignored = 0;
    if (first < texts->count && (read_one_number(&reading, first, &ignored) & NOT_NUMBER))
        return FOUND_OTHER_TEXT;
    run_tasks(texts, threads, read_some_numbers, &reading);
    pthread_mutex_destroy(&reading.lock);
    return reading.has_other_text ? FOUND_OTHER_TEXT
                                  : reading.findings | findings_of(reading.evidence);
}

/* ---- Dates ----------------------------------------------------------------------------------- */

enum date_part {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    FRACTION,
    DATE_PARTS
};

enum {
    LONGEST_MODEL = 64
};

struct date_reading {
    const struct texts *texts;
    size_t size;
    /* Each byte must be from `least` to `least + range`: a digit, or just what the model has. */
    uint8_t least[LONGEST_MODEL], range[LONGEST_MODEL];
    uint8_t starts[DATE_PARTS], ends[DATE_PARTS];
    int64_t second, fraction_step; /* in ticks */
    int64_t *ticks;
    atomic_bool has_other_text;
};

static bool follows_model(const struct date_reading *reading, struct cursor text)
{
    typedef uint8_t byte_lanes __attribute__((vector_size(8)));
    if (size_of(text) != reading->size)
        return false;
    uint64_t faults = 0;
    for (size_t next = 0; next < reading->size; next += sizeof faults) {
        const size_t at = MIN(next, reading->size - sizeof faults);
        byte_lanes bytes, least, range;
        memcpy(&bytes, text.at + at, sizeof bytes);
        memcpy(&least, reading->least + at, sizeof least);
        memcpy(&range, reading->range + at, sizeof range);
        faults |= (uint64_t)(bytes - least > range);
    }
    return !faults;
}

static uint32_t two_digits(const struct date_reading *reading, const uint8_t *text,
                           enum date_part part, uint32_t otherwise)
{
    text += reading->starts[part];
    return reading->ends[part] ? (text[0] - '0') * 10U + (text[1] - '0') : otherwise;
}

static bool read_one_date(const struct date_reading *reading, struct cursor text, int64_t *ticks)
{
    if (!follows_model(reading, text))
        return false;
    const uint32_t year =
        two_digits(reading, text.at, YEAR, 0) * 100 + two_digits(reading, text.at + 2, YEAR, 0);
    const uint32_t month = two_digits(reading, text.at, MONTH, 1),
                   day = two_digits(reading, text.at, DAY, 1);
    const uint32_t hour = two_digits(reading, text.at, HOUR, 0);
    const uint32_t minute = two_digits(reading, text.at, MINUTE, 0);
    const uint32_t second = two_digits(reading, text.at, SECOND, 0);
    if (!is_valid_date(year, month, day) || hour > 23 || minute > 59 || second > 59)
        return false;
    int64_t fraction = 0;
    for (size_t at = reading->starts[FRACTION]; at < reading->ends[FRACTION]; at++)
        fraction = fraction * 10 + (text.at[at] - '0');
    const int64_t seconds =
        (((int64_t)days_since_epoch(year, month, day) * 24 + hour) * 60 + minute) * 60 + second;
    return !__builtin_mul_overflow(seconds, reading->second, ticks) &&
           !__builtin_add_overflow(*ticks, fraction * reading->fraction_step, ticks);
}

static void read_some_dates(void *state, size_t task)
{
    struct date_reading *reading = state;
    bool is_sound = !reading->has_other_text;
    const size_t end = end_of_task(reading->texts, task);
    for (size_t row = task * ROWS_IN_TASK; is_sound && row < end; row++) {
        reading->ticks[row] = INT64_MIN;
        is_sound = is_missing(reading->texts, row) ||
                   read_one_date(reading, text_at(reading->texts, row), &reading->ticks[row]);
    }
    if (!is_sound)
        reading->has_other_text = true;
}

int csvjet_python_read_dates(const struct texts *texts, const char *model, const char *parts,
                             uint32_t digits, size_t threads,
                             int64_t *ticks) /* NOLINT(readability-non-const-parameter) */
{
    static const char letters[] = "YmdHMSf";
    struct date_reading reading = {texts, strlen(parts), .second = 1, .fraction_step = 1,
                                   .ticks = ticks};
    if (reading.size < sizeof(uint64_t) || reading.size > LONGEST_MODEL)
        return false;
    for (size_t at = 0; at < reading.size; at++) {
        const char *letter = strchr(letters, parts[at]);
        reading.least[at] = letter ? '0' : (uint8_t)model[at];
        reading.range[at] = letter ? 9 : 0;
        if (letter && !reading.ends[letter - letters])
            reading.starts[letter - letters] = (uint8_t)at;
        if (letter)
            reading.ends[letter - letters] = (uint8_t)(at + 1);
    }
    const uint32_t places = (uint32_t)(reading.ends[FRACTION] - reading.starts[FRACTION]);
    for (uint32_t i = 0; i < digits; i++) {
        reading.second *= 10;
        reading.fraction_step *= i < places ? 1 : 10;
    }
    run_tasks(texts, threads, read_some_dates, &reading);
    return !reading.has_other_text;
}
