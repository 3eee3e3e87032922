/* The state of a pass and of its lanes (threads). Code that only runs a pass uses pass.h. */
#ifndef CSVJET_LOAD_LANES_H
#define CSVJET_LOAD_LANES_H

#include "device/opencl/inlet.h"
#include "load/pass.h"
#include "schema/records.h"

/* How a pass uses the machine; see policy.c. */
struct policy {
    size_t lanes;
    size_t opencl_lanes; /* lanes with an index below this use OpenCL */
    /* If set, a device's failure fails the load; otherwise the CPU takes over. */
    bool needs_opencl;
    struct device_choice devices;
    const char *reason;             /* why this backend was chosen, for the stats */
    size_t cpu_claim, opencl_claim; /* the sizes of claims, in bytes */
    bool staggers;       /* whether a GPU's claims vary in size; see stagger in policy.c */
    size_t staged_size;  /* bytes of pinned memory through which each lane uploads text */
    size_t piece_size;   /* bytes uploaded at a time (relay.c); 0 to upload claims whole */
    uint64_t total_size; /* of all the inputs; 0 if unknown */
    size_t pump_threads; /* if not 0, a pump uploads the text (pump.c), through `inlet` */
    struct inlet_shape inlet;
    size_t first_lanes; /* the others start only when these fall behind */

    /* For inputs that must be decoded in sequence. */
    uint64_t likely_size;   /* of the text of all the inputs */
    uint64_t early_memory;  /* for results that wait behind an earlier input's; see results.c */
    size_t decoder_threads; /* for an input that all lanes share */
    uint64_t decoder_memory;
};

struct policy csvjet_choose_policy(const struct load *load, const struct pass_goal *goal);

/* The pass reads the records of `input` that start before this position. UINT64_MAX if the input's
 * size is unknown. */
static inline uint64_t input_end(const struct load *load, const struct pass_goal *goal,
                                 size_t input)
{
    uint64_t size = load->inputs[input].text_size, end = load->inputs[input].data_end;
    size = end ? MIN(end, size) : size;
    return goal->ends ? MIN(goal->ends[input], size) : size;
}

/* Whether a device, not the host, finds where chunks end. It does so for text that is already on
 * the device, and for pinned text whose batches will not come back. */
static inline bool is_cut_on_device(const struct source *source, const struct pass_goal *goal)
{
    const bool stays = destination_of(goal) == TO_DEVICE || destination_of(goal) == TO_NOWHERE;
    return source->is_direct && (source->buffer || (source->is_pinned && stays));
}

enum claim_kind {
    CLAIM_RANGE,       /* a range of an input that is read by position */
    CLAIM_WHOLE_INPUT, /* all of a sequential input, which the lane decodes on its own */
    CLAIM_CUT          /* text that was cut into the lane's chunk while it was being claimed */
};

/* The bytes from `begin` to `end` of one input, which one lane has taken to work on. */
struct claim {
    enum claim_kind kind;
    uint64_t number; /* in file order */
    size_t input;
    uint64_t begin, end;
};

/* The state of one claim, from when a lane takes it until the caller has used its result. */
struct claim_slot {
    struct result result;
    struct early_result *first_early, *last_early; /* which come before `result`; see results.c */
    uint64_t effect;
    uint32_t start_state;
    bool has_effect, is_done;
};

/* How fast recent claims were worked. `bytes` and `nanoseconds` are decaying sums. */
struct pace {
    uint64_t claims, bytes, nanoseconds;
};

/* One thread of a pass, with its workers and buffers. */
struct lane {
    struct pass *pass;
    size_t index;
    pthread_t thread;
    struct worker *cpu, *opencl;
    struct worker *parser; /* `cpu` or `opencl`: the worker that parses now */
    bool awaits_gpu;       /* it parses on the CPU until lane 0 has opened the GPU */
    struct pace gpu_pace;
    uint64_t parsed_at; /* when its latest chunk was parsed */
    struct timeline timeline;
    struct grammar grammar; /* for splitting, which comes before `plan` is brought up to date */
    struct splitter splitter;
    struct block fetched; /* the chunk's text, if csvjet_fetch_text had to read it again */
    struct claim claim;
    struct chunk chunk;
    struct sequence sequence; /* for CLAIM_WHOLE_INPUT; its stream is open while text is left */
    struct chunk rest;        /* if `has_parts`: what is left of the claim; see parts.c */
    /* `was_refused`: a chunk has proved too large to work whole, so later claims are kept small. */
    bool has_parts, was_refused;
    bool returns_to_gpu;  /* the CPU has only taken over a chunk that the GPU declined */
    bool has_lost_quotes; /* somewhere in `rest`; see lost_quotes.c */
    size_t swallowed;     /* the bytes at the start of `rest` that a lost quote had swallowed */
    struct parse_plan plan;
    struct parsed parsed;
    struct record record;
    struct text scratch;
    int status;         /* set if the lane failed or could not start; each later claim reports it */
    bool has_news;      /* its GPU failed, and its next result must carry a notice of that */
    csvjet_error error; /* the message for `status` or `has_news` */
};

struct pass {
    struct load *load;
    struct pass_goal goal;
    struct policy policy;
    struct lane *lanes;
    size_t threads_started; /* 0 if the caller works the one lane */

    /* Guards the cursor below, which says where the next claim starts. Held while claiming, which
     * includes reading if the input can only be read in sequence. */
    pthread_mutex_t cursor_lock;
    size_t input;
    uint64_t position;
    uint64_t bytes_claimed;
    struct sequence sequence;
    struct pump *pump; /* NULL until a claim has needed it */

    /* Guards the members from here to `cpu_pace`, and the load's schema. */
    pthread_mutex_t lock;
    pthread_cond_t order_advanced, room_made, result_ready, lanes_wanted;
    size_t working_lanes;     /* those with a higher index wait to be wanted */
    struct claim_slot *slots; /* a ring; see slot_of */
    size_t slot_count;
    /* Counts of claims: taken by a lane; whose effects have been applied, in order, so that their
     * start states are known; and whose results the caller has finished with. */
    uint64_t claimed, folded, delivered;
    uint32_t folded_state; /* the automaton's state after the first `folded` claims */
    bool is_exhausted, is_stopping;
    uint64_t early_memory; /* what the slots' early results hold */
    struct pace cpu_pace;

    /* Only the calling thread uses these. */
    bool holds_result;
    struct early_result *held_early; /* if the result that it holds is an early one */
    uint64_t bytes_done;
};

static inline struct claim_slot *slot_of(const struct pass *pass, uint64_t number)
{
    return &pass->slots[number % pass->slot_count];
}

/* policy.c: the size of a lane's next claim. Unless an input is sequential, the caller holds
 * `cursor_lock`. */
size_t csvjet_claim_size(const struct lane *lane);

/* policy.c: whether one lane should decode all of this sequential input, beside others that do the
 * same. If not, the lanes share it. */
bool csvjet_is_for_one_lane(const struct pass *pass, size_t input);

/* Whether more results will come from the lane's claim. */
static inline bool is_amid_claim(const struct lane *lane)
{
    return lane->has_parts || lane->sequence.stream;
}

/* claims.c: the order among lanes. Each returns at once when the pass is stopping. */

/* Takes the next range of the inputs. False if nothing is left. */
bool csvjet_claim(struct lane *lane, struct claim *claim);

/* Publishes the claim's effect (split/split.h). Every claim must do so, even after a failure, since
 * the start states of later claims follow from it. */
void csvjet_give_effect(struct pass *pass, const struct claim *claim, uint64_t effect);

/* If the automaton's state at the claim's start is known, sets `*state` and returns true. It is
 * known once this claim and all earlier ones have given their effects; `waits` blocks until
 * then. */
bool csvjet_start_state(struct pass *pass, const struct claim *claim, bool waits, uint32_t *state);

/* results.c: hands the result in the claim's slot to the caller. */
void csvjet_publish_result(struct lane *lane);

/* Before a further result of the same claim: waits until its slot can be used again. False if the
 * pass is stopping. */
bool csvjet_reclaim(struct pass *pass, const struct claim *claim);

/* For the calling thread. Sets `*result` to the next one in file order, or to NULL at the end.
 * False if that is not settled by the deadline. */
bool csvjet_await_result(struct pass *pass, const struct timespec *deadline,
                         struct result **result);
void csvjet_release_result(struct pass *pass);
void csvjet_clear_results(struct pass *pass); /* once the lanes have ended */

/* lane.c */
bool csvjet_lane_is_wanted(const struct lane *lane); /* waits until it is, or will never be */
void csvjet_lane_start(struct lane *lane);
bool csvjet_lane_step(struct lane *lane); /* works one claim or part; false if nothing was left */
void csvjet_lane_finish(struct lane *lane);

/* pump.c: starts to upload the inputs to the worker's device. Stop the pump even after a failure,
 * once the lanes have ended. NULL is ignored. */
int csvjet_pump_start(struct pass *pass, const struct worker *worker, csvjet_error *error);
void csvjet_pump_stop(struct pump *pump);

/* Ends that many of its threads, but at most half, so that further lanes have cores. */
void csvjet_pump_spare_threads(struct pump *pump, size_t count);

/* As a worker's `take_records`, from the text that the pump has uploaded. Claims must come in file
 * order. */
int csvjet_pump_take_records(struct lane *lane, const struct claim *claim, size_t *size,
                             csvjet_error *error);

/* relay.c: whether the lane uploads this claim to its GPU piece by piece, keeping no text. */
bool csvjet_relays(const struct lane *lane, const struct claim *claim);

/* Reads, cuts and uploads a range, and leaves `lane->chunk` without text. If `*is_sure`, `*state`
 * is the automaton's state at the range's start; otherwise it sets both, as csvjet_guess_state
 * does. */
int csvjet_relay_range(struct lane *lane, const struct claim *claim, bool *is_sure, uint32_t *state,
                       uint64_t *effect, csvjet_error *error);

/* fetch.c: if the chunk's text is only on a device, reads it again from the input. */
int csvjet_fetch_text(struct lane *lane, csvjet_error *error);

/* Gives the chunk's text from its start, at least as far as the record of each column's first
 * misfit. In a GPU's large chunk that is usually a small part. It lasts until the next fetch. */
int csvjet_fetch_misfits(struct lane *lane, struct cursor *text, csvjet_error *error);

/* parts.c: sets `has_parts` if the chunk that has just been parsed must be worked in parts instead.
 */
int csvjet_consider_parts(struct lane *lane, csvjet_error *error);

/* Moves the next part of `lane->rest` into `lane->chunk`. */
void csvjet_take_part(struct lane *lane);

/* lost_quotes.c: sets `has_lost_quotes` for the chunk that has just been parsed. */
int csvjet_find_lost_quotes(struct lane *lane, csvjet_error *error);

/* csvjet_take_part for a chunk with lost quotes. The part has whole records, and ends at the first
 * lost quote, at `most_bytes` or at `most_rows`, whichever comes first. */
void csvjet_take_part_before_lost_quote(struct lane *lane, size_t most_bytes, size_t most_rows);

/* work.c: reads, parses and consumes a claim, or its next part, and fills in `result`. */
int csvjet_work(struct lane *lane, const struct claim *claim, struct result *result,
                csvjet_error *error);

/* first_values.c: whether the chunk must be parsed again to find the first value of some column. If
 * so, csvjet_watch_first_values follows that parse, and waits for the claims before this one. */
bool csvjet_seek_first_values(struct lane *lane);
int csvjet_watch_first_values(struct lane *lane, const struct claim *claim, csvjet_error *error);

/* explain.c: turns the positions that a device gave into lines, bad records and remarks. */
int csvjet_explain_chunk(struct lane *lane, struct result *result, csvjet_error *error);

#endif
