/* A line of choices, then a line each for select, where, group-by and sort-by, over a table with
 * the extremes of every type. */
#include "fuzz.h"

static const char types[] = "j=int8,u=uint64,g=float32,d=decimal(12,2),e=decimal(38,10),"
                            "v=string_view,x=binary,w=fixed(4),z=timestamp_tz(ns)";
static const char header[] = "i,j,u,f,g,d,e,s,v,x,w,b,day,t,ts,z,n\n";
static const char rows[] =
    "1,1,1,1.5,1.5,1.25,0.5,a,a,a,a,true,2024-05-01,9:30,2024-05-01 9:30,2024-05-01 9:30Z,\n"
    ",,,,,,,,,,,,,,,,\n"
    "0,0,0,-0.0,0,0,0,\"\",\"\",\"\",\"\",false,1970-01-01,0:00,1970-01-01,1970-01-01 0:00Z,\n"
    "9223372036854775807,127,18446744073709551615,1e308,3e38,9999999999.99,"
    "9999999999999999999999999999.9999999999,caf\xc3\xa9 100%_,longer than twelve bytes,\xff,"
    "\xc3\xa9\xc3\xa9,true,9999-12-31,23:59:59.999999,9999-12-31 23:59:59,2262-04-11 0:00Z,\n"
    "-9223372036854775808,-128,2,-inf,nan,-9999999999.99,-9999999999999999999999999999,"
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab,b,b,b,false,0001-01-01,1:00,0001-01-01,1677-09-22 0:00Z,\n"
    "-1,-1,1,nan,-1,-0.01,1e-10,a,a,a,a,true,2024-05-01,9:30,2024-05-01 9:30,2024-05-01 9:30Z,\n";

void fuzz(struct slice input)
{
    static const char *const keys[] = {"select", "where", "group-by", "sort-by"};
    struct slice choices = cut_at(&input, "\n");
    struct settings settings = {0};
    settings_add(&settings, "delimiter", ",");
    settings_add(&settings, "encoding", "utf-8");
    settings_add(&settings, "types", types);
    const bool is_distinct = choose(&choices, 2);
    if (is_distinct)
        settings_add(&settings, "distinct", "true");
    const size_t limit = choose(&choices, 8);
    if (limit)
        settings_add(&settings, "limit", formatted("%zu", limit - 1));
    /* Whether distinct rows spill before they reach a higher limit depends on the chunk size. */
    if (choose(&choices, 2) && !(is_distinct && limit > 2))
        settings_add(&settings, "memory-limit", "1");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct slice line = cut_at(&input, "\n");
        if (line.size)
            settings_add(&settings, keys[i], line.data);
    }

    struct text table = {0};
    text_add(&table, slice_of(header));
    for (size_t copies = 1 + choose(&choices, 3); copies; copies--)
        text_add(&table, slice_of(rows));
    check_manner(text_slice(&table), settings, choose_manner(&choices));
}
