/* Writes a step's expressions as OpenCL C: one straight run of code for a row, so that no
 * operator's result leaves the registers. */
#include <stdlib.h>
#include <string.h>

#include "options/type_names.h"
#include "query/opencl/query.h"

enum {
    /* Beyond these a build takes longer than the kernels could save. */
    MOST_NODES = 400,
    MOST_OUTPUTS = 48
};

static const char *const shared_lines[] = {
#include "query_kernels.inc"
};

static const char *const form_names[] = {"integer", "real", "wide", "text"};

#define NAME_OPERATION(name, ...) [OP_##name] = #name,
static const char *const operation_names[] = {OPERATIONS(NAME_OPERATION)};
#define NAME_FOLD(name, ...) #name,
static const char *const fold_names[] = {FOLDS(NAME_FOLD)};

bool csvjet_query_suits_kernels(const struct query *query)
{
    const struct query_step *step = query->steps;
    size_t needed = 0;
    for (size_t i = 0; i < query->node_count; i++)
        needed += step->needs[i] != 0;
    for (size_t i = 0; i < query->node_count; i++)
        if (step->needs[i] && query->nodes[i].operation >= OP_concatenate)
            return false;
    /* A partial's text must be in the arena. */
    for (size_t i = step->layout.key_count; step->groups && i < step->layout.count; i++)
        if (holds_text(step->layout.types[i]) &&
            query->nodes[step->outputs[i].node].operation != OP_COLUMN)
            return false;
    return needed <= MOST_NODES && step->layout.count && step->layout.count <= MOST_OUTPUTS;
}

static void write_load(struct text *out, struct type type, size_t node)
{
    /* By width, from 1 byte to 16. */
    static const char *const names[STORED_AS_BYTES + 1][5] = {
        [STORED_SIGNED] = {"char", "short", "int", "long", "struct wide"},
        [STORED_UNSIGNED] = {"uchar", "ushort", "uint"},
        [STORED_AS_FLOAT] = {[3] = "double"}};
    const char *name =
        names[csvjet_type_storage(type)][__builtin_ctz(csvjet_type_width(type) | 16)];
    if (name)
        csvjet_text_printf(out, "VALUES_OF(%s, %zu)[row]", name, node);
    else if (type.id == TYPE_FLOAT32)
        csvjet_text_printf(out, "widen_float(VALUES_OF(uint, %zu)[row])", node);
    else if (type.id == TYPE_UINT64)
        csvjet_text_printf(out, "make_wide(VALUES_OF(ulong, %zu)[row], 0)", node);
    else if (type.id == TYPE_BOOL)
        csvjet_text_printf(out, "bit_at(VALUES_OF(uchar, %zu), row)", node);
    else
        csvjet_text_printf(out, "load_%s(in, %zu, row)", type.id == TYPE_FIXED ? "fixed" : "text",
                           node);
}

/* Declares the node's value, vN, and its mark, mN. */
static void write_node(struct text *out, const struct node *node, size_t n)
{
    const char *form = form_names[form_of(node->type)];
    const unsigned a = node->a, b = node->b;
    const char *missing = node->operation == OP_coalesce ? "MARK_NULL" : "MARK_UNTAKEN";
    csvjet_text_printf(out, "%s_form v%zu = ", form, n);
    if (node->operation == OP_COLUMN)
        write_load(out, node->type, n);
    else if (node->operation == OP_CONSTANT && holds_text(node->type))
        csvjet_text_printf(out, "constant_text(in, %zu)", n);
    else if (node->operation == OP_CONSTANT && !node->is_null)
        csvjet_text_printf(out, "CONSTANT(%s_form, %zu)", form, n);
    else if (node->operation == OP_when)
        csvjet_text_printf(out, "v%u", b);
    else if (node->operation > OP_when)
        csvjet_text_printf(out, "m%u == %s ? v%u : v%u", a, missing, b, a);
    else if (holds_text(node->type))
        csvjet_text_add(out, "text_at(in.arena, 0)");
    else
        csvjet_text_add(out, node->operation == OP_POSITION     ? "row"
                             : form_of(node->type) == FORM_wide ? "wide_of(0)"
                                                                : "0");

    csvjet_text_printf(out, "; const uchar m%zu = ", n);
    if (node->operation == OP_COLUMN)
        csvjet_text_printf(out, "load_mark(in, %zu, row)", n);
    else if (node->operation < OP_AND)
        csvjet_text_add(out, node->is_null ? "MARK_NULL" : "0");
    else if (node->operation == OP_IS_NULL)
        csvjet_text_printf(out, "test_null(m%u, &v%zu)", a, n);
    else if (node->operation < OP_IS_NULL)
        csvjet_text_printf(out, "connect_truths(%d, v%u, m%u, v%u, m%u, &v%zu)",
                           node->operation == OP_OR, a, a, b, b, n);
    else if (node->operation == OP_when)
        csvjet_text_printf(out, "mark_of_when(v%u, m%u, m%u)", a, a, b);
    else if (node->operation > OP_when)
        csvjet_text_printf(out, "m%u == %s ? m%u : m%u", a, missing, b, a);
    else if (node->operation >= OP_require_at_least)
        csvjet_text_printf(out, "m%u | m%u ? m%u | m%u : %s(v%u, v%u, &v%zu)", a, b, a, b,
                           operation_names[node->operation], a, b, n);
    else
        csvjet_text_printf(out, "first_mark(m%u | m%u, %s(v%u, v%u, &v%zu))", a, b,
                           operation_names[node->operation], a, b, n);
    csvjet_text_add(out, ";\n");
}

static void write_nodes(struct text *out, const struct query *query, enum need need)
{
    for (size_t i = 0; i < query->node_count; i++)
        if (query->steps->needs[i] & need)
            write_node(out, &query->nodes[i], i);
}

static void write_functions(struct text *out, const struct query *query)
{
    const struct query_step *step = query->steps;
    const struct layout *layout = &step->layout;
    csvjet_text_add(out,
                    "INLINE uchar evaluate_filter(struct sources in, uint row, long *truth) {\n");
    write_nodes(out, query, NEEDED_BY_FILTER);
    if (step->filter == NO_NODE)
        csvjet_text_add(out, "*truth = 1; return 0; }\n");
    else
        csvjet_text_printf(out, "*truth = v%u; return m%u; }\n", step->filter, step->filter);

    csvjet_text_add(
        out, "INLINE void evaluate_outputs(struct sources in, uint row, struct outputs *out) {\n");
    write_nodes(out, query, NEEDED_BY_OUTPUT);
    for (size_t i = 0; i < layout->count; i++)
        csvjet_text_printf(out, "out->values[%zu].%s = v%u; out->marks[%zu] = m%u;\n", i,
                           form_names[form_of(layout->types[i])], step->outputs[i].node, i,
                           step->outputs[i].node);

    csvjet_text_add(
        out, "}\nINLINE void fold_output(uint output, union value *state, union value value) {\n");
    for (size_t i = layout->key_count; step->groups && i < layout->count; i++) {
        const char *form = form_names[form_of(layout->types[i])];
        csvjet_text_printf(out, "if (output == %zu) state->%s = %s(state->%s, value.%s);\n", i,
                           form, fold_names[layout->folds[i]], form, form);
    }
    csvjet_text_add(out, "}\n");
}

static void write_definitions(struct text *out, const struct query_step *step)
{
    const struct layout *layout = &step->layout;
    /* A fused multiply and add would round differently from the CPU. */
    csvjet_text_printf(
        out,
        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#pragma OPENCL FP_CONTRACT OFF\n"
        "#define GROUPS %d\n#define OUTPUTS %zu\n#define KEYS %zu\n#define FORMS ",
        step->groups, layout->count, step->groups ? layout->key_count : layout->count);
    for (size_t i = 0; i < layout->count; i++)
        csvjet_text_printf(out, "FORM_%s, ", form_names[form_of(layout->types[i])]);
    csvjet_text_add(out, "\n");
}

void csvjet_query_source(struct text *source, const struct query *query)
{
    write_definitions(source, query->steps);
    for (size_t i = 0; i < COUNT_OF(shared_lines); i++)
        csvjet_text_add(source, shared_lines[i]);
    write_functions(source, query);
}
