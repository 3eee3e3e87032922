/* Exports every function in the library's table. Each takes only integers and pointers, so one
 * wrapper serves all: it passes on more words than any has parameters, and goes by the name for
 * what the call does. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "disguise.h"

#define ALL_FUNCTIONS(X) OPENCL_FUNCTIONS(X) X(CreateBufferWithProperties)

typedef uintptr_t word;
#define WORDS word a, word b, word c, word d, word e, word f, word g, word h, word i, word j
typedef word any_function(WORDS);

struct function {
    const char *name;
    any_function *next; /* the real one, or its disguise */
    size_t parameters;  /* 0 unless the last is a status or an event to be filled in */
    atomic_bool has_failed;
};

static const struct {
    const char *name;
    size_t count;
} parameter_counts[] = {{"CreateBuffer", 5},
                        {"CreateBufferWithProperties", 6},
                        {"CreateCommandQueue", 4},
                        {"CreateContext", 6},
                        {"CreateKernel", 3},
                        {"CreateProgramWithBinary", 7},
                        {"CreateProgramWithSource", 5},
                        {"CreateSubBuffer", 5},
                        {"EnqueueBarrierWithWaitList", 4},
                        {"EnqueueCopyBuffer", 9},
                        {"EnqueueFillBuffer", 9},
                        {"EnqueueMapBuffer", 10},
                        {"EnqueueMarkerWithWaitList", 4},
                        {"EnqueueNDRangeKernel", 9},
                        {"EnqueueReadBuffer", 9},
                        {"EnqueueUnmapMemObject", 6},
                        {"EnqueueWriteBuffer", 9}};

#define NUMBER_FUNCTION(name) FUNCTION_##name,
#define NAME_FUNCTION(name) {#name, NULL, 0, false},
enum {
    ALL_FUNCTIONS(NUMBER_FUNCTION)
};
static struct function functions[] = {ALL_FUNCTIONS(NAME_FUNCTION)};

static const char *spared_function(void)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!functions[i].has_failed)
            return functions[i].name;
    return NULL;
}

struct mock mock_opencl = {.spared_function = spared_function};

static bool does(const struct function *function, const char *verb)
{
    return strncmp(function->name, verb, strlen(verb)) == 0;
}

static bool fails(struct function *function)
{
    const char *chosen = mock_opencl.function;
    if (chosen && strcmp(chosen, function->name) != 0)
        return false;
    const unsigned number = ++mock_opencl.calls, failing = mock_opencl.failing;
    if (!failing || number < failing || (number > failing && !mock_opencl.keeps_failing))
        return false;
    mock_opencl.failures++;
    function->has_failed = true;
    return true;
}

static word call(struct function *function, WORDS)
{
    const word words[] = {0, a, b, c, d, e, f, g, h, i, j};
    void *last;
    memcpy(&last, &words[function->parameters], sizeof last);
    const bool gives_status = does(function, "Create") || does(function, "EnqueueMap");
    const bool releases = does(function, "Release") || does(function, "EnqueueUnmap");
    /* Nobody can repeat a release, and a failed wait means that the commands have ended badly. */
    const bool has_effect_anyway = releases || does(function, "Wait") || does(function, "Finish");
    const bool is_failing = fails(function);
    const word result =
        !is_failing || has_effect_anyway ? function->next(a, b, c, d, e, f, g, h, i, j) : 0;
    mock_opencl.references -= releases;
    if (is_failing && gives_status && last)
        *(cl_int *)last = CL_OUT_OF_RESOURCES;
    if (is_failing)
        return gives_status || does(function, "GetExtension") ? 0 : (word)CL_OUT_OF_RESOURCES;
    if (gives_status)
        mock_opencl.references += result != 0;
    else if ((cl_int)result == CL_SUCCESS)
        mock_opencl.references += does(function, "Retain") || last;
    return result;
}

/* `place` is the function's offset in the table. */
static void prepare(struct function *function, size_t place)
{
    char name[64];
    snprintf(name, sizeof name, "cl%s", function->name);
    void *symbol = dlsym(mock_opencl.real_loader, name);
    memcpy((char *)&real + place, &symbol, sizeof symbol);
    memcpy(&function->next, (const char *)&disguises + place, sizeof function->next);
    if (!function->next)
        memcpy(&function->next, &symbol, sizeof symbol);
    for (size_t i = 0; i < COUNT_OF(parameter_counts); i++)
        if (strcmp(parameter_counts[i].name, function->name) == 0)
            function->parameters = parameter_counts[i].count;
    if (!function->parameters && (does(function, "Create") || does(function, "Enqueue"))) {
        fprintf(stderr, "%s: parameter_counts lacks %s\n", __FILE__, function->name);
        abort();
    }
}

/* An indirect function is chosen when dlsym asks for it, by which time the real loader is known. */
#define EXPORT_FUNCTION(name)                                                                      \
    static word call_##name(WORDS)                                                                 \
    {                                                                                              \
        return call(&functions[FUNCTION_##name], a, b, c, d, e, f, g, h, i, j);                    \
    }                                                                                              \
    __attribute__((used)) static any_function *choose_##name(void)                                 \
    {                                                                                              \
        prepare(&functions[FUNCTION_##name], offsetof(struct cl_api, name));                       \
        return call_##name;                                                                        \
    }                                                                                              \
    EXPORTED any_function exported_##name __asm__("cl" #name)                                      \
        __attribute__((ifunc("choose_" #name)));
ALL_FUNCTIONS(EXPORT_FUNCTION)
