/* Loads seeded random inputs with csvjet and with a simple reference, and compares the results.
 *
 * With no --backend or --isa it runs every instruction set that the processor has, and OpenCL,
 * whose loads also start and end on the device.
 * CSVJET_OPENCL=yes makes a missing device a failure, and CSVJET_OPENCL=no leaves OpenCL out. */
#include "generate.h"
#include "product.h"
#include "reference.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_CASES = 700,
    /* These keep a run short: a chunk costs about a millisecond on pocl. */
    MOST_CPU_CHUNKS = 600,
    MOST_OPENCL_CHUNKS = 40,
    CASES_PER_OPENCL_CASE = 3,
    MOST_FAILURES = 20
};

struct target {
    const char *backend, *isa;
    bool usable;
};

struct campaign {
    uint64_t seed, cases, only, most_threads, most_bytes;
    bool has_only;
    const char *backend, *isa;
    csvjet_context *context;
    csvjet_context *borrower; /* works on the test's own OpenCL context */
    uint64_t passed, failed;
};

static bool is(const char *text, const char *word)
{
    return text && strcmp(text, word) == 0;
}

static _Noreturn void usage(void)
{
    fputs("usage: differential [--seed N] [--cases N] [--backend cpu|opencl] [--isa NAME] "
          "[--only CASE] [--threads MOST] [--bytes MOST]\n",
          stderr);
    exit(2);
}

static uint64_t number_argument(const char *text)
{
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (*end || text[0] < '0' || text[0] > '9')
        usage();
    return number;
}

static void read_arguments(struct campaign *campaign, char **arguments)
{
    for (; arguments[0]; arguments += 2) {
        const char *key = arguments[0], *value = arguments[1];
        if (!value)
            usage();
        campaign->has_only |= is(key, "--only");
        if (is(key, "--seed"))
            campaign->seed = number_argument(value);
        else if (is(key, "--cases"))
            campaign->cases = number_argument(value);
        else if (is(key, "--only"))
            campaign->only = number_argument(value);
        else if (is(key, "--threads") && number_argument(value))
            campaign->most_threads = number_argument(value);
        else if (is(key, "--bytes"))
            campaign->most_bytes = number_argument(value);
        else if (is(key, "--backend") && (is(value, "cpu") || is(value, "opencl")))
            campaign->backend = value;
        else if (is(key, "--isa"))
            campaign->isa = value;
        else
            usage();
    }
}

static const char *target_name(const struct target *target)
{
    return target->isa ? target->isa : target->backend;
}

static void add_target(struct settings *settings, const struct target *target)
{
    settings_add(settings, "backend", target->backend);
    if (target->isa)
        settings_add(settings, "isa", target->isa);
}

static bool is_wanted(const struct campaign *campaign, const struct target *target)
{
    if (!target->isa)
        return campaign->backend ? is(campaign->backend, "opencl")
                                 : !campaign->isa && !is(getenv("CSVJET_OPENCL"), "no");
    return campaign->isa ? is(campaign->isa, target->isa) : !is(campaign->backend, "opencl");
}

/* Tries a small load, to learn whether this machine has the target. */
static bool probe(struct campaign *campaign, const struct target *target)
{
    struct settings settings = {0};
    add_target(&settings, target);
    struct outcome outcome =
        product_load(campaign->context, slice_of("a,b\n1,2\n3,4\n"), settings, (struct route){0});
    bool on_opencl = !target->isa;
    if (!outcome.code && on_opencl == (outcome.bytes_on_opencl > 0))
        return true;

    bool absent = outcome.code == (on_opencl ? CSVJET_ERROR_DEVICE : CSVJET_ERROR_USAGE);
    bool required = on_opencl ? campaign->backend || is(getenv("CSVJET_OPENCL"), "yes")
                              : campaign->isa || is(target->isa, "scalar");
    campaign->failed += !absent || required;
    printf("%s %s: %s\n", absent && !required ? "skipping" : "FAIL", target_name(target),
           outcome.code ? outcome.error_message : "another backend did the work");
    return false;
}

/* From one byte to the whole input; 0 for the default. */
static size_t choose_chunk_size(size_t input_size, size_t most_chunks)
{
    static const size_t tiles[] = {64, 128, 4096, 16384, 32768, 65536};
    size_t smallest = input_size / most_chunks + 1;
    if (one_in(4))
        return 0;
    if (one_in(5)) {
        size_t tile = PICK(tiles);
        if (tile > smallest && tile < input_size)
            return tile - 1 + random_below(3);
    }
    return smallest - 1 + random_size(input_size + 1);
}

static const char *save_input(const struct campaign *campaign, uint64_t number, struct slice input)
{
    const char *path = formatted("%s/differential-%" PRIu64 "-%" PRIu64 ".csv", temporary_folder(),
                                 campaign->seed, number);
    FILE *file = fopen(path, "wb");
    if (!file)
        return "nowhere: it could not be opened";
    bool written = fwrite(input.data, 1, input.size, file) == input.size;
    return fclose(file) == 0 && written ? path : "nowhere: it could not be written";
}

static const char *save_grammar(const struct scenario *scenario)
{
    char *path = (char *)formatted("%s/differential-grammar-XXXXXX", temporary_folder());
    struct slice text = spell_grammar(&scenario->grammar, scenario->dialect.comment);
    int file = mkstemp(path);
    if (file < 0 || write(file, text.data, text.size) != (ssize_t)text.size || close(file) != 0)
        give_up("cannot write a grammar file");
    return path;
}

static struct route choose_route(size_t input_size, bool has_device)
{
    struct route route = {.delivery = one_in(2) ? AS_TABLE : AS_BATCHES};
    struct supply *supply = &route.supply;
    supply->source = (enum source)random_below(SOURCE_FILE + 1);
    supply->write_size = input_size / random_size(50) + 1;
    supply->passes_as_pinned = supply->source < SOURCE_PIPE && one_in(4);
    if (has_device && one_in(2)) {
        *supply = (struct supply){.source = one_in(4) ? SOURCE_PINNED : SOURCE_OPENCL_BUFFER};
        supply->offset = one_in(3) ? 0 : random_size(5000);
    }
    if (has_device && one_in(2))
        route.delivery = AS_DEVICE_STREAM;
    return route;
}

static const char *describe_route(struct route route)
{
    static const char *const deliveries[] = {"a table", "batches", "a device stream"};
    static const char *const sources[] = {"the heap",
                                          "memory after a guard page",
                                          "memory before a guard page",
                                          "a pipe",
                                          "a file",
                                          "pinned memory",
                                          "an OpenCL buffer"};
    return formatted("%s from %s%s%s", deliveries[route.delivery], sources[route.supply.source],
                     route.supply.passes_as_pinned ? ", passed as pinned" : "",
                     route.supply.offset ? formatted(", at %zu", route.supply.offset) : "");
}

static void run_load(struct campaign *campaign, uint64_t number, const struct scenario *scenario,
                     const struct outcome *expected, const struct target *target)
{
    struct slice input = scenario->input;
    struct settings settings = scenario_settings(scenario);
    struct route route = choose_route(input.size, !target->isa);
    bool starts_on_device = route.supply.source == SOURCE_OPENCL_BUFFER;
    /* Any backend must take text from a device, and leave columns there. */
    if ((starts_on_device || route.delivery == AS_DEVICE_STREAM) && one_in(3))
        settings_add(&settings, "backend", one_in(2) ? "cpu" : "auto");
    else
        add_target(&settings, target);
    settings_add(&settings, "threads",
                 formatted("%d", random_between(1, (int)campaign->most_threads)));
    size_t chunk_size =
        choose_chunk_size(input.size, target->isa ? MOST_CPU_CHUNKS : MOST_OPENCL_CHUNKS);
    if (chunk_size)
        settings_add(&settings, "chunk-size", formatted("%zu", chunk_size));
    bool borrows = starts_on_device || (!target->isa && one_in(2));

    struct outcome actual =
        product_load(borrows ? campaign->borrower : campaign->context, input, settings, route);
    const char *difference = first_difference(expected, &actual);
    if (!difference) {
        campaign->passed++;
        return;
    }
    campaign->failed++;
    printf("FAIL --seed %" PRIu64 " --only %" PRIu64 " --threads %" PRIu64 " --bytes %" PRIu64
           " %s %s: %s\n  options:",
           campaign->seed, number, campaign->most_threads, campaign->most_bytes,
           target->isa ? "--isa" : "--backend", target_name(target), describe_route(route));
    for (size_t i = 0; i < settings.count; i++)
        printf(" --%s='%s'", settings.items[i].key, settings.items[i].value);
    printf("\n  input: %s\n  saved: %s\n  first difference: %s\n", excerpt(input, 400),
           save_input(campaign, number, input), difference);
}

static void run_case(struct campaign *campaign, uint64_t number, const struct target *targets,
                     size_t target_count)
{
    void *case_mark = scratch_mark();
    struct scenario scenario;
    struct outcome expected;
    random_start(campaign->seed, number, 0);
    do {
        scenario = generate_scenario();
        expected = reference_load(&scenario);
    } while (expected.unclear || scenario.input.size > campaign->most_bytes);
    const uint64_t failed_before = campaign->failed;
    if (scenario.grammar.count)
        scenario.grammar.path = save_grammar(&scenario);

    bool opencl_turn =
        campaign->backend || campaign->has_only || number % CASES_PER_OPENCL_CASE == 0;
    for (size_t i = 0; i < target_count; i++) {
        if (!targets[i].usable || (!targets[i].isa && !opencl_turn))
            continue;
        /* Each target draws from its own stream, so that it repeats when run alone. */
        random_start(campaign->seed, number, i + 1);
        void *load_mark = scratch_mark();
        run_load(campaign, number, &scenario, &expected, &targets[i]);
        scratch_release(load_mark);
    }
    if (scenario.grammar.count && campaign->failed == failed_before)
        unlink(scenario.grammar.path);
    scratch_release(case_mark);
}

int main(int argc, char **argv)
{
    struct target targets[] = {
        {.backend = "cpu", .isa = "scalar"}, {.backend = "cpu", .isa = "sse4.2"},
        {.backend = "cpu", .isa = "avx2"},   {.backend = "cpu", .isa = "avx512"},
        {.backend = "cpu", .isa = "neon"},   {.backend = "opencl"}};
    struct campaign campaign = {
        .seed = 1, .cases = DEFAULT_CASES, .most_threads = 4, .most_bytes = UINT64_MAX};
    read_arguments(&campaign, argv + (argc > 0));
    signal(SIGPIPE, SIG_IGN);
    setvbuf(stdout, NULL, _IOLBF, 0);
    campaign.context = csvjet_context_new();
    if (!campaign.context)
        give_up("out of memory");
    for (size_t i = 0; csvjet_context_device(campaign.context, i); i++)
        puts(csvjet_context_device(campaign.context, i));

    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        targets[i].usable = is_wanted(&campaign, &targets[i]) && probe(&campaign, &targets[i]);
        if (targets[i].usable && !targets[i].isa)
            campaign.borrower = device_borrower();
    }
    uint64_t count = campaign.has_only ? 1 : campaign.cases;
    for (uint64_t i = 0; i < count && campaign.failed < MOST_FAILURES; i++)
        run_case(&campaign, campaign.only + i, targets, COUNT_OF(targets));
    if (campaign.passed + campaign.failed == 0) {
        puts("FAIL nothing ran; the instruction sets are scalar, sse4.2, avx2, avx512 and neon");
        campaign.failed++;
    }

    csvjet_context_free(campaign.context);
    csvjet_context_free(campaign.borrower);
    device_close();
    scratch_release(NULL);
    printf("%" PRIu64 " passed, %" PRIu64 " failed\n", campaign.passed, campaign.failed);
    return campaign.failed != 0;
}
