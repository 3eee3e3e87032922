#include "write/postgres/library.h"

#include <pthread.h>

#include "base/symbols.h"

struct libpq csvjet_pq;
static bool has_libpq;

static void open_libpq(void)
{
#define SYMBOL(name) {"PQ" #name, &csvjet_pq.name},
    const struct symbol functions[] = {LIBPQ_FUNCTIONS(SYMBOL)};
    has_libpq = csvjet_load_symbols("libpq.so.5", functions, COUNT_OF(functions));
}

int csvjet_need_libpq(csvjet_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_libpq);
    return has_libpq ? 0
                     : fail(error, CSVJET_ERROR_IO,
                            "loading into PostgreSQL needs libpq.so.5 (Debian: libpq5), and that "
                            "is not installed or does not load");
}
