/* A web server's log in the Combined Log Format. */
#include "generate_shape.h"

enum {
    FIRST_SECOND = 1767225600, /* of 2026 */
    BYTES_A_SECOND = 200
};

static const struct phrase methods[] = {PHRASE("GET"),  PHRASE("GET"), PHRASE("GET"),
                                        PHRASE("GET"),  PHRASE("GET"), PHRASE("POST"),
                                        PHRASE("POST"), PHRASE("HEAD")};

static const struct phrase segments[] = {
    PHRASE("/api"),      PHRASE("/v2"),         PHRASE("/static"),   PHRASE("/images"),
    PHRASE("/products"), PHRASE("/account"),    PHRASE("/search"),   PHRASE("/blog"),
    PHRASE("/2026"),     PHRASE("/thumbnails"), PHRASE("/checkout"), PHRASE("/en-gb")};

static const struct phrase endings[] = {PHRASE(""),        PHRASE("/"),    PHRASE(".html"),
                                        PHRASE(".min.js"), PHRASE(".png"), PHRASE("/index.php")};

static const uint32_t statuses[] = {200, 200, 200, 200, 200, 200, 200,
                                    204, 301, 302, 304, 304, 404, 500};

static const char *const agents[] = {
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/131.0.0.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like "
    "Gecko) Version/18.1 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 "
    "Mobile Safari/537.36",
    "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
    "Mozilla/5.0 (compatible; ExampleBot/2.1; +https://example.com/bot)",
    "curl/8.5.0",
    "python-requests/2.32.3",
    "-"};

static char *put_path(char *out, struct rng *rng)
{
    for (uint32_t count = random_between(rng, 1, 4); count; count--)
        out = put_phrase(out, &PICK(rng, segments));
    out = put_phrase(out, &PICK(rng, endings));
    if (one_in(rng, 4))
        out = put_integer(stpcpy(out, "?id="), random_skewed(rng, 10000000));
    return one_in(rng, 200) ? stpcpy(out, "&q=\\x22caf\\xC3\\xA9\\x22") : out;
}

static char *put_log_time(char *out, uint32_t second)
{
    char iso[sizeof "YYYY-MM-DD HH:MM:SS"];
    *put_timestamp(iso, second) = '\0';
    const size_t month = (size_t)(iso[5] - '0') * 10 + (size_t)(iso[6] - '1');
    out = put_char(mempcpy(out, iso + 8, 2), '/');
    out = put_char(mempcpy(out, &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * month], 3), '/');
    out = put_char(mempcpy(out, iso, 4), ':');
    return stpcpy(stpcpy(out, iso + 11), month >= 3 && month < 10 ? " +0200" : " +0100");
}

static char *put_request(char *out, struct generator *generator)
{
    struct rng *rng = &generator->rng;
    for (int part = 0; part < 4; part++)
        out = put_char(put_integer(out, random_between(rng, 1, 254)), part < 3 ? '.' : ' ');
    out = one_in(rng, 10) ? put_integer(stpcpy(out, "- user"), random_below(rng, 5000))
                          : stpcpy(out, "- -");
    out = put_log_time(stpcpy(out, " ["),
                       FIRST_SECOND + (uint32_t)(generator->written / BYTES_A_SECOND));
    out = put_char(put_phrase(stpcpy(out, "] \""), &PICK(rng, methods)), ' ');
    out = put_path(out, rng);
    out = stpcpy(out, one_in(rng, 2) ? " HTTP/1.1\" " : " HTTP/2.0\" ");
    const uint32_t status = PICK(rng, statuses);
    out = put_char(put_integer(out, status), ' ');
    out = status == 304 ? put_char(out, '-') : put_integer(out, random_skewed(rng, 400000));
    out = one_in(rng, 3) ? stpcpy(out, " \"-")
                         : put_path(stpcpy(out, " \"https://www.example.com"), rng);
    return stpcpy(stpcpy(stpcpy(out, "\" \""), PICK(rng, agents)), "\"\n");
}

const struct shape shape_log = {
    .name = "log",
    .summary = "a web server's log, in the Combined Log Format",
    .grammar = "combined-log",
    .put_record = put_request,
};
