#include "schema/faults.h"

#include <inttypes.h>
#include <string.h>

#include "options/type_names.h"
#include "schema/evidence.h"
#include "values/cell.h"

bool csvjet_quoting_fault(const struct grammar *grammar, const struct record *record,
                          struct fault *fault)
{
    const bool is_open = record->ending >= ENDS_IN_QUOTES;
    if (record->flaw == INVALID_BYTE) {
        const struct cursor rest = {record->text.at + record->invalid_at, record->text.end};
        *fault =
            (struct fault){.cause = INVALID_BYTE,
                           .value_start = (uint32_t)record->invalid_at,
                           .value_size = rest.at < rest.end ? MAX(character_size(rest), 1) : 0};
    } else if (record->flaw == LOST_QUOTE || record->flaw == OTHER_NAMES ||
               (record->flaw > JOINED_TEXT && !is_open)) {
        *fault = (struct fault){.cause = (uint8_t)record->flaw};
    } else if (is_open) {
        *fault = (struct fault){.cause = grammar->is_custom                 ? CAUSE_OPEN_RECORD
                                         : record->ending == ENDS_IN_QUOTES ? CAUSE_OPEN_QUOTE
                                                                            : CAUSE_OPEN_ESCAPE};
    }
    return is_open || record->flaw > JOINED_TEXT;
}

/* Leaving such a record out would not settle how the others are to be read. */
static bool is_fatal(uint32_t cause)
{
    return cause == SWALLOWED_ROWS || cause == SINGLE_QUOTED_LINES || cause == QUOTED_FIELD ||
           cause == END_MARKER || cause == OTHER_NAMES;
}

static bool structure_fault(const struct parse_plan *plan, const struct record *record,
                            struct fault *fault)
{
    if (csvjet_quoting_fault(&plan->grammar, record, fault))
        return true;
    if (record->field_count == plan->field_count ||
        (plan->trailing_delimiter && has_trailing_delimiter(record, plan->field_count)))
        return false;
    *fault = (struct fault){.cause = CAUSE_FIELD_COUNT,
                            .found = (uint32_t)record->field_count,
                            .expected = plan->field_count};
    return true;
}

static bool value_fault(const struct parse_plan *plan, size_t index, const struct record *record,
                        struct text *scratch, struct fault *fault)
{
    const struct column *column = &plan->columns[index];
    struct cursor field = record->fields[column->field];
    struct cursor value = csvjet_field_value(&plan->grammar, field, scratch);
    struct cell cell;
    if (read_cell(&plan->rules, column, value, starts_with_marker(&plan->grammar, field), true,
                  &cell) != CELL_BAD)
        return false;
    if (plan->grammar.is_custom)
        field = record->written[column->field];
    *fault = (struct fault){.cause = CAUSE_VALUE,
                            .column = table_position(plan, index),
                            .value_start = (uint32_t)(field.at - record->text.at),
                            .value_size = (uint32_t)cursor_size(field),
                            .evidence = cell.evidence & (column->forbidden | INVALID_TEXT),
                            .type = column->type,
                            .wider = column->type};
    fault->found = cell.evidence & TOO_MANY_CHARACTERS ? count_characters(cell.text)
                                                       : (uint32_t)cursor_size(cell.text);
    struct number number;
    if (fault->evidence == NOT_NUMBER &&
        !(scan_number(&plan->rules, without_spaces(value), true, &number) & NOT_NUMBER))
        fault->evidence = SAW_SURE_COMMA; /* which earns better advice */
    if (plan->table[fault->column].typing != DECLARED && !(cell.evidence & INVALID_TEXT)) {
        uint64_t evidence =
            csvjet_merge_evidence(plan->table[fault->column].evidence, cell.evidence);
        fault->wider = csvjet_infer_type(evidence, false);
        if (is_same_type(fault->wider, fault->type))
            fault->wider = (struct type){.id = TYPE_STRING};
    }
    return true;
}

bool csvjet_explain_record(const struct parse_plan *plan, const struct record *record,
                           struct bad_record where, struct text *stored, struct text *scratch)
{
    size_t start = stored->size;
    csvjet_text_append(stored, &where, sizeof where);
    where.kept = true;
    where.fault_count = 0;
    bool repairs = plan->on_error == ON_ERROR_NULL;
    struct fault fault;
    if (structure_fault(plan, record, &fault)) {
        csvjet_text_append(stored, &fault, sizeof fault);
        where.fault_count++;
        where.kept = repairs && fault.found < fault.expected;
        where.is_fatal = is_fatal(fault.cause);
    }
    /* A record that is rejected anyway gave inference no evidence, so its other values may well
     * miss their inferred types. Such a miss is the reason only if there is no other. */
    struct fault miss = {0};
    for (size_t i = 0; where.kept && i < plan->column_count; i++) {
        if (plan->columns[i].field >= record->kept ||
            !value_fault(plan, i, record, scratch, &fault))
            continue;
        if (!repairs && !is_same_type(fault.type, fault.wider)) {
            miss = miss.cause == CAUSE_VALUE ? miss : fault;
            continue;
        }
        csvjet_text_append(stored, &fault, sizeof fault);
        where.fault_count++;
        where.kept = repairs;
    }
    if (where.kept && miss.cause == CAUSE_VALUE) {
        csvjet_text_append(stored, &miss, sizeof miss);
        where.fault_count++;
        where.kept = false;
    }
    if (!where.fault_count || stored->failed) {
        stored->size = start;
        return true;
    }
    struct cursor lines = record->text;
    if (record->ending != ENDS_WITH_LINE) {
        /* A last line end, which an open quote swallowed, starts no further line. */
        lines.end -= lines.end[-1] == '\n';
        lines.end -= lines.end[-1] == '\r';
    }
    where.line_breaks = (uint32_t)csvjet_count_line_ends(lines);
    where.raw_size = (uint32_t)cursor_size(lines);
    memcpy(stored->data + start, &where, sizeof where);
    csvjet_text_append(stored, record->text.at, where.raw_size);
    return where.kept;
}

static const char *value_advice(const struct fault *fault)
{
    uint32_t evidence = fault->evidence, family = family_of(fault->type.id);
    if (fault->type.id == TYPE_BINARY)
        return ", which PostgreSQL writes as \\x and hex digits where bytea_output is hex";
    if (evidence & NOT_DATE)
        return "; date-format and timestamp-format give other spellings";
    if (evidence & NOT_BOOL)
        return "; true-values, false-values and null-values give other spellings";
    if (evidence & (NOT_NUMBER | NOT_TIME))
        return "; null-values lists text that means no value";
    if (evidence & MARK_EVIDENCE)
        return "; decimal and thousands say what its marks mean";
    if (evidence == SAW_CODE)
        return " as it is spelled; string keeps it, and exact=false reads it as a number";
    if (evidence & (FLOAT_CHANGES | FLOAT_CHANGES_SHORT))
        return " without changing its digits; a decimal keeps them, and exact=false rounds them";
    if (evidence & SAW_NANOSECONDS)
        return " without losing digits; the modifier (ns) keeps them";
    if (evidence & (SAW_ZONE | SAW_NO_ZONE))
        return "; timestamp takes no zone, and timestamp_tz needs one";
    if (family == NOT_DATE && (evidence & (DOES_NOT_FIT | NOT_DAY_FIRST | NOT_MONTH_FIRST)))
        return " for certain; date-format gives the order of day and month";
    return "";
}

static void describe_value(struct text *out, const struct fault *fault, const char *raw,
                           const char *column_name)
{
    char value[64], type[TYPE_TEXT_BYTES];
    csvjet_printable(value, sizeof value, raw + fault->value_start, fault->value_size);
    const char *quote = *value == '"' ? "" : "\"";
    csvjet_text_printf(out, "%s%s%s ", quote, value, quote);
    csvjet_type_name(type, fault->type);
    if (fault->evidence & INVALID_TEXT) {
        csvjet_text_add(out, INVALID_UTF8_ADVICE ", or declare the column binary");
    } else if (fault->type.id == TYPE_FIXED && (fault->evidence & ENDS_IN_ZERO)) {
        csvjet_text_printf(out, "ends in a zero byte, which %s could not tell from its padding",
                           type);
    } else if (fault->type.id == TYPE_FIXED) {
        const bool in_bytes = fault->evidence & TOO_MANY_BYTES;
        csvjet_text_printf(out, "has %" PRIu32 " %s, more than the %d of %s", fault->found,
                           in_bytes ? "bytes" : "characters",
                           in_bytes ? fault->type.bytes : fault->type.characters, type);
    } else if (is_same_type(fault->type, fault->wider)) {
        csvjet_text_printf(out, "does not fit %s%s", type, value_advice(fault));
    } else {
        csvjet_text_printf(
            out, "does not fit %s, which was inferred from earlier rows; set types to ", type);
        csvjet_encode_value(out, column_name, strlen(column_name), true);
        csvjet_text_printf(out, "=%s", csvjet_type_name(type, fault->wider));
    }
}

static void describe_invalid_byte(struct text *out, const struct fault *fault, const char *raw)
{
    char character[32];
    if (fault->value_size)
        csvjet_text_printf(out,
                           "the grammar does not allow \"%s\" at byte %" PRIu32 " of the record",
                           csvjet_printable(character, sizeof character, raw + fault->value_start,
                                            fault->value_size),
                           fault->value_start + 1);
    else
        csvjet_text_add(out, "the line ends where the grammar expects more");
}

void csvjet_describe_fault(struct text *out, const struct fault *fault, const char *raw,
                           const char *column_name)
{
    static const char *const causes[] = {
        [LOST_QUOTE] = ("text follows a closing quote after a quoted line break, so a lost quote "
                        "has probably swallowed rows"),
        [TEXT_AFTER_QUOTE] = "text follows a closing quote",
        [HEADER_COPY] = "this line repeats the header, as where files were joined",
        [COMMENTED_ROW] =
            "this line starts with # as the comments do, but has as many fields as a row",
        [SWALLOWED_ROWS] =
            "a quote opens here and closes on a later line, but each of these lines could be a row",
        [SINGLE_QUOTED_LINES] =
            "a single quote opens here and closes on a later line, so it may be an apostrophe",
        [QUOTED_FIELD] = "quotes enclose a field here, though elsewhere they are text",
        [END_MARKER] =
            ("\\. ends PostgreSQL's data, but more lines follow; cut the table out of the "
             "file, or leave them out with skip-footer"),
        [OTHER_NAMES] = ("this line changes the columns; split the input here, and give the parts "
                         "as several inputs, whose columns are matched by name"),
        [CAUSE_OPEN_QUOTE] = "a quote is never closed",
        [CAUSE_OPEN_ESCAPE] = "the input ends in an escape character",
        [CAUSE_OPEN_RECORD] = "the input ends where the grammar expects more of this record"};
    if (fault->cause == CAUSE_VALUE)
        describe_value(out, fault, raw, column_name);
    else if (fault->cause == INVALID_BYTE)
        describe_invalid_byte(out, fault, raw);
    else if (fault->cause == CAUSE_FIELD_COUNT)
        csvjet_text_printf(out, "expected %" PRIu32 " field%s, found %" PRIu32, fault->expected,
                           fault->expected == 1 ? "" : "s", fault->found);
    else
        csvjet_text_add(out, causes[fault->cause]);
}

int csvjet_fail_oversize(csvjet_error *error, struct place place, bool in_quotes, uint64_t limit)
{
    return fail_at(error, CSVJET_ERROR_DATA, place,
                   "the record is longer than %" PRIu64
                   " bytes%s; max-record-size raises the limit",
                   limit, in_quotes ? ", perhaps because a quote is never closed" : "");
}
