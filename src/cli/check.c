#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/glyph.h"
#include "cli/load.h"
#include "cli/message.h"
#include "cli/progress.h"

static void print_count(const char *label, uint64_t count)
{
    printf("%-15s%" PRIu64 "\n", label, count);
}

static void print_summary(const struct command_load *load, int64_t column_count, double seconds)
{
    uint64_t kept = load_count(load, CSVJET_ROWS_KEPT);
    uint64_t rejected = load_count(load, CSVJET_ROWS_REJECTED);
    uint64_t repaired = load_count(load, CSVJET_ROWS_REPAIRED);
    uint64_t bytes = load_count(load, CSVJET_BYTES_READ);
    uint64_t opencl_bytes = load_count(load, CSVJET_BYTES_ON_OPENCL);

    print_count("rows read", kept + rejected);
    print_count("rows kept", kept);
    print_count("rows rejected", rejected);
    if (repaired)
        print_count("rows repaired", repaired);
    print_count("columns", column_count);
    print_count("bytes", bytes);
    if (opencl_bytes)
        print_count("on OpenCL", opencl_bytes);
    printf("%-15s%.3f s\n", "time", seconds);
    printf("%-15s%.1f MB/s\n", "speed", seconds > 0 ? (double)bytes / seconds / 1e6 : 0);
}

/* A check in progress. A file that is missing cannot be added to the reader, so the command keeps
 * its error, and gives it a verdict of its own. */
struct check {
    const struct request *request;
    struct command_load load;
    csvjet_error **refusals; /* by argument; NULL for those that the reader has */
    size_t added;
};

static bool add_inputs(struct check *check)
{
    for (size_t i = 0; i < check->request->input_count; i++) {
        csvjet_error error;
        const int code = load_add_input(check->load.reader, check->request->inputs[i], &error);
        check->added += !code;
        if (code && code != CSVJET_ERROR_IO) {
            check->load.error = error;
            break;
        }
        if (code && !(check->refusals[i] = malloc(sizeof error)))
            return false;
        if (code)
            *check->refusals[i] = error;
    }
    return true;
}

static const csvjet_verdict *verdict_at(struct check *check, size_t index)
{
    const csvjet_verdict *verdict = NULL;
    if (check->added || !check->request->input_count)
        csvjet_reader_verdict(check->load.reader, index, &verdict, &check->load.error);
    return verdict;
}

/* Goes by the order of the arguments, and returns the number of bad inputs. `visit` may be NULL. */
static size_t visit_verdicts(struct check *check, void (*visit)(const csvjet_verdict *verdict))
{
    size_t failures = 0, index = 0, origin = 0;
    for (size_t i = 0; i < check->request->input_count; i++) {
        const csvjet_verdict refused = {.name = without_secrets(check->request->inputs[i]),
                                        .error = check->refusals[i]};
        if (refused.error && visit)
            visit(&refused);
        failures += refused.error != NULL;
        if (refused.error)
            continue;
        const csvjet_verdict *verdict;
        for (; (verdict = verdict_at(check, index)) && verdict->origin == origin; index++) {
            failures += verdict->error != NULL;
            if (visit)
                visit(verdict);
        }
        origin++;
    }
    return failures;
}

static void print_verdict(const csvjet_verdict *verdict)
{
    printf("%-8s", verdict->error ? "failed" : verdict->was_read ? "ok" : "unread");
    print_escaped(stdout, verdict->name, strlen(verdict->name));
    if (verdict->error && verdict->error->line)
        printf(": line %" PRIu64, verdict->error->line);
    if (!verdict->error && verdict->was_read) {
        printf(": %" PRIu64 " row%s", verdict->kept, verdict->kept == 1 ? "" : "s");
        if (verdict->rejected)
            printf(" kept, %" PRIu64 " rejected", verdict->rejected);
        if (verdict->repaired)
            printf(", %" PRIu64 " repaired", verdict->repaired);
    }
    putchar('\n');
}

static void say_failure(const csvjet_verdict *verdict)
{
    if (verdict->error)
        library_error(verdict->error);
}

/* One file that was named needs no line of its own. A URL's name may lack parts of the argument. */
static bool has_several(struct check *check)
{
    const char *argument = check->request->input_count ? check->request->inputs[0] : "-";
    const csvjet_verdict *first = verdict_at(check, 0);
    return check->request->input_count > 1 || verdict_at(check, 1) ||
           (first && strcmp(first->name, argument) != 0 && strcmp(argument, "-") != 0 &&
            !strstr(argument, "://"));
}

/* Returns the number of bad inputs. */
static size_t report(struct check *check, double start)
{
    struct command_load *load = &check->load;
    for (size_t index = 0; verdict_at(check, index);)
        index++; /* an error of the whole load comes after the last */
    const double seconds = monotonic_seconds() - start;
    if (load->error.code == CSVJET_ERROR_CANCELLED)
        return 0;
    const size_t failures = visit_verdicts(check, NULL);
    load_say_notices(load);
    if (has_several(check) && (failures || !load->error.code))
        visit_verdicts(check, print_verdict);
    if (failures) {
        fflush(stdout);
        visit_verdicts(check, say_failure);
    }
    struct ArrowSchema schema;
    if (!failures && !load->error.code &&
        !csvjet_reader_schema(load->reader, &schema, &load->error)) {
        print_summary(load, schema.n_children, seconds);
        schema.release(&schema);
    }
    return failures;
}

static enum status run(struct request *request)
{
    const double start = monotonic_seconds();
    struct check check = {.request = request,
                          .refusals = calloc(request->input_count + 1, sizeof(csvjet_error *))};
    if (!check.refusals)
        return out_of_memory();

    progress_enable(request->options);
    const bool had_memory =
        load_open(&check.load, &(struct request){.options = request->options}) ||
        add_inputs(&check);
    const size_t failures = had_memory && !check.load.error.code ? report(&check, start) : 0;
    const enum status status = load_close(&check.load);
    for (size_t i = 0; i < request->input_count; i++)
        free(check.refusals[i]);
    free(check.refusals);
    return !had_memory ? out_of_memory() : failures ? STATUS_FAILED : status;
}

const struct command command_check = {
    .name = "check",
    .summary = "Parse everything, and print the row counts and the speed.",
    .description = "The first bad record fails the check. Several files get a verdict each, and a "
                   "bad one ends only its own reading. With --on-error skip or null, bad "
                   "records are counted instead, and --rejects lists them.",
    .example = "--on-error skip --rejects bad.jsonl sales.csv",
    .reads_input = true,
    .run = run,
};
