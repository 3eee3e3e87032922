/* Writes a chain as OpenCL C: one straight run of code for a row, with a loop for each probe, so
 * that no operator's result leaves the registers.
 *
 * Node 7 of step 2 is the value v2_7, which is a `union value`, and the mark m2_7. A join's test
 * counts as a step. The row of its table that the first probe has matched is b0. */
#include <stdlib.h>

#include "options/type_names.h"
#include "query/expr/evaluator.h"
#include "query/expr/row_loops.h"
#include "query/opencl/chain.h"

static const char *const shared_lines[] = {
#include "query_kernels.inc"
};

static const char *const form_names[] = {"integer", "real", "wide", "text"};

#define NAME_OPERATION(name, ...) [OP_##name] = #name,
static const char *const operation_names[] = {PLAIN_OPERATIONS(NAME_OPERATION)
                                                  ROW_OPERATIONS(NAME_OPERATION)};
#define NAME_FOLD(name, ...) #name,
static const char *const fold_names[] = {FOLDS(NAME_FOLD)};

/* The variables of one step. */
struct scope {
    struct text *out;
    const struct device_chain *chain;
    const struct query_step *step;
    size_t number;
    const struct chain_step *before; /* that gives its inputs, or NULL for the chunk */
    bool *is_declared;               /* by node */
};

#define write_code(scope, ...) csvjet_text_printf((scope)->out, __VA_ARGS__)

static const char *form_name(const struct scope *scope, uint32_t node)
{
    return form_names[form_of(scope->chain->query->nodes[node].type)];
}

/* Begins a scope. If memory runs out, that is recorded in the text. */
static struct scope open_scope(struct text *out, const struct device_chain *chain, size_t index,
                               bool is_test)
{
    const struct chain_step *own = &chain->steps[index];
    const struct scope scope = {out,
                                chain,
                                is_test ? own->step->join->test : own->step,
                                is_test ? MOST_CHAIN_STEPS + index : index,
                                is_test ? own
                                : index ? own - 1
                                        : NULL,
                                calloc(chain->query->node_count + 1, sizeof(bool))};
    out->failed |= !scope.is_declared;
    return scope;
}

/* ---- Nodes. Each of these sets `v`, a pointer to the value, and gives the mark. ---- */

static void write_load(struct text *out, struct type type, uint32_t node)
{
    /* By width, from 1 byte to 16. */
    static const char *const names[STORED_AS_BYTES + 1][5] = {
        [STORED_SIGNED] = {"char", "short", "int", "long", "struct wide"},
        [STORED_UNSIGNED] = {"uchar", "ushort", "uint"},
        [STORED_AS_FLOAT] = {[3] = "double"}};
    const char *name =
        names[csvjet_type_storage(type)][__builtin_ctz(csvjet_type_width(type) | 16)];
    if (name)
        csvjet_text_printf(out, "VALUES_OF(%s, %u)[row]", name, node);
    else if (type.id == TYPE_FLOAT32)
        csvjet_text_printf(out, "widen_float(VALUES_OF(uint, %u)[row])", node);
    else if (type.id == TYPE_UINT64)
        csvjet_text_printf(out, "make_wide(VALUES_OF(ulong, %u)[row], 0)", node);
    else if (type.id == TYPE_BOOL)
        csvjet_text_printf(out, "bit_at(VALUES_OF(uchar, %u), row)", node);
    else
        csvjet_text_printf(out, "load_%s(in, %u, row)", type.id == TYPE_FIXED ? "fixed" : "text",
                           node);
}

static void write_input(const struct scope *scope, uint32_t node)
{
    const struct chain_step *before = scope->before;
    const uint32_t input = scope->step->input_of_node[node];
    if (!before) {
        write_code(scope, "v->%s = ", form_name(scope, node));
        write_load(scope->out, scope->chain->query->nodes[node].type, node);
        write_code(scope, ", load_mark(in, %u, row)", node);
    } else if (input < before->step->layout.count) {
        const size_t number = (size_t)(before - scope->chain->steps);
        const uint32_t output = before->step->outputs[input].node;
        write_code(scope, "*v = v%zu_%u, m%zu_%u", number, output, number, output);
    } else if (input + 1 < scope->step->input_count) {
        write_code(scope, "load_build(in, %u, %zu, FORM_%s, b%u, v)", before->probe,
                   input - before->step->layout.count, form_name(scope, node), before->probe);
    } else {
        write_code(scope, "v->integer = b%u < UNKNOWN_ROW, b%u == UNKNOWN_ROW ? MARK_NULL : 0",
                   before->probe, before->probe);
    }
}

static void write_leaf(const struct scope *scope, uint32_t index)
{
    const struct node *node = &scope->chain->query->nodes[index];
    const char *form = form_name(scope, index);
    if (node->operation == OP_POSITION)
        write_code(scope, "v->integer = row, ");
    else if (holds_text(node->type))
        write_code(scope, "v->text = constant_text(in, %u), ", index);
    else if (!node->is_null)
        write_code(scope, "v->%s = CONSTANT(%s_form, %u), ", form, form, index);
    write_code(scope, "%s", node->is_null ? "MARK_NULL" : "0");
}

/* The operands are `a` and `b`, with the marks `ma` and `mb`. */
static void write_operation(const struct scope *scope, uint32_t index)
{
    const struct node *node = &scope->chain->query->nodes[index];
    const enum operation operation = node->operation;
    const char *missing = operation == OP_coalesce ? "MARK_NULL" : "MARK_UNTAKEN";
    if (operation == OP_IS_NULL)
        write_code(scope, "test_null(ma, &v->integer)");
    else if (operation < OP_IS_NULL)
        write_code(scope, "connect_truths(%d, a.integer, ma, b.integer, mb, &v->integer)",
                   operation == OP_OR);
    else if (operation == OP_when)
        write_code(scope, "*v = b, mark_of_when(a.integer, ma, mb)");
    else if (operation >= FIRST_CHOICE)
        write_code(scope, "*v = ma == %s ? b : a, ma == %s ? mb : ma", missing, missing);
    else
        write_code(scope, "ma | mb ? ma | mb : %s(a.%s, b.%s, &v->%s)", operation_names[operation],
                   form_name(scope, node->a), form_name(scope, node->b), form_name(scope, index));
}

/* Declares a node and its operands, unless the scope has them. A value with a mark is still one
 * that is safe to read. The depth is at most MOST_CHAIN_NODES. */
static void declare(const struct scope *scope, uint32_t index) /* NOLINT(misc-no-recursion) */
{
    const struct node *node = &scope->chain->query->nodes[index];
    const bool is_given = is_input(scope->chain->query, scope->step, index),
               is_computed = !is_given && node->operation >= OP_AND;
    const size_t n = scope->number;
    if (!scope->is_declared || scope->is_declared[index])
        return;
    scope->is_declared[index] = true;
    if (is_computed) {
        declare(scope, node->a);
        declare(scope, node->b);
    }
    write_code(
        scope,
        "union value v%zu_%u = blank(in, FORM_%s); uchar m%zu_%u; { union value *v = &v%zu_%u; ", n,
        index, form_name(scope, index), n, index, n, index);
    if (is_computed)
        write_code(
            scope,
            "const union value a = v%zu_%u, b = v%zu_%u; const uchar ma = m%zu_%u, mb = m%zu_%u; ",
            n, node->a, n, node->b, n, node->a, n, node->b);
    write_code(scope, "m%zu_%u = (", n, index);
    (is_given ? write_input : is_computed ? write_operation : write_leaf)(scope, index);
    write_code(scope, "); }\n");
}

/* ---- Steps ---- */

static void write_filters(const struct scope *scope)
{
    const struct device_chain *chain = scope->chain;
    const size_t n = scope->number;
    size_t count;
    uint32_t *conditions = csvjet_list_conditions(chain->query, scope->step, &count);
    scope->out->failed |= !conditions;
    write_code(scope, "uchar doubts%zu = 0;\n", n);
    for (size_t i = 0; conditions && i < count; i++) {
        declare(scope, conditions[i]);
        write_code(scope, "if (is_dropped(v%zu_%u.integer, m%zu_%u, &doubts%zu)) continue;\n", n,
                   conditions[i], n, conditions[i], n);
    }
    free(conditions);
    write_code(scope, "*faults |= doubts%zu;\n", n);
    for (size_t i = 0; i < chain->filter_count; i++) {
        const uint32_t key = chain->filters[i].key;
        if (chain->filters[i].step != n)
            continue;
        declare(scope, key);
        write_code(scope, "if (!passes_key_filter(in, %zu, FORM_%s, v%zu_%u, m%zu_%u)) continue;\n",
                   i, form_name(scope, key), n, key, n, key);
    }
}

/* Leaves the loop over candidates if this one matches. */
static void write_match(const struct scope *scope, uint32_t probe, uint32_t rules)
{
    const struct query_step *step = scope->step;
    for (size_t i = 0; csvjet_compares_keys(step->join) && i < step->join->key_count; i++) {
        const uint32_t key = step->outputs[i].node;
        write_code(scope,
                   "{ union value key; load_build(in, %u, %zu, FORM_%s, b%u, &key); if "
                   "(!are_same_values(FORM_%s, key, v%zu_%u)) continue; }\n",
                   probe, i, form_name(scope, key), probe, form_name(scope, key), scope->number,
                   key);
    }
    if (step->join->test) {
        const struct scope test = open_scope(scope->out, scope->chain, scope->number, true);
        const uint32_t truth = test.step->outputs->node;
        declare(&test, truth);
        write_code(scope, "if (passes_test(%u, &s%u, v%zu_%u.integer, m%zu_%u, faults)) ", rules,
                   probe, test.number, truth, test.number, truth);
        free(test.is_declared);
    }
    write_code(scope, "break;\n");
}

/* Opens a loop, whose body runs for each match that goes on to the next step. */
static void write_probe(const struct scope *scope, uint32_t p)
{
    const struct query_step *step = scope->step;
    const uint32_t rules = csvjet_probe_rules(step->join);
    const size_t n = scope->number;
    write_code(scope, "ulong hash%u = JOINS->tables[%u].seed; long key%u = 0; uchar marks%u = 0;\n",
               p, p, p, p);
    for (size_t i = 0; i < step->join->key_count; i++) {
        const uint32_t key = step->outputs[i].node;
        write_code(scope, "hash%u = hash_value(hash%u, FORM_%s, v%zu_%u); marks%u |= m%zu_%u;\n", p,
                   p, form_name(scope, key), n, key, p, n, key);
        if (form_of(step->layout.types[i]) == FORM_integer)
            write_code(scope, "key%u = v%zu_%u.integer;\n", p, n, key);
    }
    write_code(scope,
               "for (struct search s%u = start_search(in, %u, %u, hash%u, key%u, marks%u); "
               "!s%u.is_done;) {\n",
               p, p, rules, p, p, p, p);
    write_code(
        scope,
        "uint b%u; while ((b%u = next_candidate(in, %u, &s%u, &budget, faults)) != NO_ROW) {\n", p,
        p, p, p);
    write_match(scope, p, rules);
    write_code(scope, "}\nif (!settle_match(in, %u, %u, &s%u, &b%u, faults)) continue;\n", p, rules,
               p, p);
}

/* The outputs of each step but the last are declared whether or not they are used, and the compiler
 * drops those that neither are nor can overflow. */
static void write_walk(struct text *out, const struct device_chain *chain)
{
    csvjet_text_add(out, "INLINE uint walk_chain(struct sources in, uint row, uint budget, "
                         "__global uint *items, uint *faults) {\nuint count = 0;\ndo {\n");
    for (size_t n = 0; n < chain->step_count; n++) {
        const struct scope scope = open_scope(out, chain, n, false);
        write_filters(&scope);
        for (size_t i = 0; n + 1 < chain->step_count && i < scope.step->layout.count; i++) {
            declare(&scope, scope.step->outputs[i].node);
            csvjet_text_printf(out, "*faults |= m%zu_%u;\n", n, scope.step->outputs[i].node);
        }
        if (chain->steps[n].table)
            write_probe(&scope, chain->steps[n].probe);
        free(scope.is_declared);
    }
    csvjet_text_add(out, "if (items) { *items++ = row; ");
    for (uint32_t probe = 0; probe < chain->probe_count; probe++)
        csvjet_text_printf(out, "*items++ = b%u; ", probe);
    csvjet_text_add(out, "}\ncount++;\n");
    for (uint32_t probe = 0; probe < chain->probe_count; probe++)
        csvjet_text_add(out, "}\n");
    csvjet_text_add(out, "} while (0);\nreturn count;\n}\n");
}

static void write_last_outputs(const struct scope *scope)
{
    for (size_t i = 0; i < scope->chain->output_count; i++) {
        const uint32_t node = scope->chain->outputs[i];
        if (node == POSITION_OF_ROW) {
            write_code(scope, "out->values[%zu].integer = row; out->marks[%zu] = 0;\n", i, i);
            continue;
        }
        declare(scope, node);
        write_code(scope, "out->values[%zu] = v%zu_%u; out->marks[%zu] = m%zu_%u;\n", i,
                   scope->number, node, i, scope->number, node);
    }
}

static void write_outputs(struct text *out, const struct device_chain *chain)
{
    csvjet_text_add(
        out, "INLINE void evaluate_outputs(struct sources in, uint item, struct outputs *out) {\n"
             "const size_t place = (size_t)item * (1 + PROBES);\nconst uint row = PROBES ? "
             "in.items[place] : item;\n");
    for (uint32_t probe = 0; probe < chain->probe_count; probe++)
        csvjet_text_printf(out, "const uint b%u = in.items[place + %u];\n", probe, probe + 1);
    for (size_t n = 0; n < chain->step_count; n++) {
        const struct scope scope = open_scope(out, chain, n, false);
        for (size_t i = 0; n + 1 < chain->step_count && i < scope.step->layout.count; i++)
            declare(&scope, scope.step->outputs[i].node);
        if (n + 1 == chain->step_count)
            write_last_outputs(&scope);
        free(scope.is_declared);
    }
    csvjet_text_add(out, "}\n");
}

static void write_folds(struct text *out, const struct device_chain *chain)
{
    const struct layout *layout = &last_step(chain)->layout;
    csvjet_text_add(
        out, "INLINE void fold_output(uint output, union value *state, union value value) {\n");
    for (size_t i = layout->key_count; chain->groups && i < layout->count; i++) {
        const char *form = form_names[form_of(layout->types[i])];
        csvjet_text_printf(out, "if (output == %zu) state->%s = %s(state->%s, value.%s);\n", i,
                           form, fold_names[layout->folds[i]], form, form);
    }
    csvjet_text_add(out, "}\n");
}

static void write_definitions(struct text *out, const struct device_chain *chain)
{
    /* A fused multiply and add would round differently from the CPU. */
    csvjet_text_printf(
        out,
        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#pragma OPENCL FP_CONTRACT OFF\n"
        "#define WAITS %d\n#define PROBES %u\n#define GROUPS %d\n#define OUTPUTS %zu\n#define KEYS "
        "%zu\n#define "
        "FORMS ",
        chain->reader != NULL, chain->probe_count, chain->groups, chain->output_count,
        chain->groups ? last_step(chain)->layout.key_count : chain->output_count);
    for (size_t i = 0; i < chain->output_count; i++)
        csvjet_text_printf(out, "FORM_%s, ", form_names[form_of(chain->types[i])]);
    csvjet_text_add(out, "\n");
}

void csvjet_query_source(struct text *source, const struct device_chain *chain)
{
    write_definitions(source, chain);
    for (size_t i = 0; i < COUNT_OF(shared_lines); i++)
        csvjet_text_add(source, shared_lines[i]);
    write_walk(source, chain);
    write_outputs(source, chain);
    write_folds(source, chain);
}
