#include "generate_prose.h"

#include "generate_spell.h"

static const struct phrase short_words[] = {
    PHRASE("the"),  PHRASE("and"),  PHRASE("I"),    PHRASE("a"),   PHRASE("to"),   PHRASE("was"),
    PHRASE("of"),   PHRASE("it"),   PHRASE("is"),   PHRASE("for"), PHRASE("in"),   PHRASE("we"),
    PHRASE("my"),   PHRASE("that"), PHRASE("with"), PHRASE("but"), PHRASE("this"), PHRASE("they"),
    PHRASE("you"),  PHRASE("on"),   PHRASE("had"),  PHRASE("not"), PHRASE("have"), PHRASE("were"),
    PHRASE("so"),   PHRASE("at"),   PHRASE("our"),  PHRASE("are"), PHRASE("be"),   PHRASE("very"),
    PHRASE("just"), PHRASE("as"),
};

static const struct phrase long_words[] = {
    PHRASE("food"),       PHRASE("place"),        PHRASE("good"),        PHRASE("great"),
    PHRASE("service"),    PHRASE("time"),         PHRASE("back"),        PHRASE("really"),
    PHRASE("ordered"),    PHRASE("staff"),        PHRASE("friendly"),    PHRASE("chicken"),
    PHRASE("delicious"),  PHRASE("menu"),         PHRASE("restaurant"),  PHRASE("definitely"),
    PHRASE("little"),     PHRASE("always"),       PHRASE("order"),       PHRASE("came"),
    PHRASE("minutes"),    PHRASE("experience"),   PHRASE("recommend"),   PHRASE("table"),
    PHRASE("fresh"),      PHRASE("sauce"),        PHRASE("amazing"),     PHRASE("pizza"),
    PHRASE("lunch"),      PHRASE("dinner"),       PHRASE("people"),      PHRASE("price"),
    PHRASE("waited"),     PHRASE("coffee"),       PHRASE("salad"),       PHRASE("breakfast"),
    PHRASE("atmosphere"), PHRASE("portions"),     PHRASE("server"),      PHRASE("again"),
    PHRASE("never"),      PHRASE("because"),      PHRASE("didn't"),      PHRASE("wasn't"),
    PHRASE("it's"),       PHRASE("pretty"),       PHRASE("small"),       PHRASE("night"),
    PHRASE("location"),   PHRASE("parking"),      PHRASE("burger"),      PHRASE("cheese"),
    PHRASE("dessert"),    PHRASE("disappointed"), PHRASE("reservation"), PHRASE("neighborhood"),
    PHRASE("weekend"),    PHRASE("manager"),      PHRASE("20"),          PHRASE("$12"),
    PHRASE("excellent"),  PHRASE("spicy"),        PHRASE("busy"),        PHRASE("worth"),
};

/* Characters of two, three and four bytes. */
static const struct phrase non_ascii_words[] = {
    PHRASE("café"),   PHRASE("jalapeño"), PHRASE("crème"), PHRASE("brûlée"),
    PHRASE("entrée"), PHRASE("sautéed"),  PHRASE("phở"),   PHRASE("Spätzle"),
    PHRASE("didn’t"), PHRASE("—"),        PHRASE("5€"),    PHRASE("ラーメン"),
    PHRASE("好吃"),   PHRASE("вкусно"),   PHRASE("👍"),     PHRASE("★★★★"),
};

static const struct phrase sentence_ends[] = {
    PHRASE(". "),  PHRASE(". "), PHRASE(". "),  PHRASE(". "),
    PHRASE(".  "), PHRASE("! "), PHRASE(".\n"), PHRASE(".\n\n"),
};

static char *put_word(char *out, struct rng *rng)
{
    uint64_t bits = random_bits(rng);
    uint32_t kind = bits & 0xff;
    uint32_t index = (uint32_t)(bits >> 32);
    if (kind < 2)
        return put_phrase(out, &non_ascii_words[index % COUNT_OF(non_ascii_words)]);

    /* Indexing spares a branch that would be mispredicted on every other word. */
    const struct phrase *choices[] = {&short_words[index % COUNT_OF(short_words)],
                                      &long_words[index % COUNT_OF(long_words)]};
    return put_phrase(out, choices[kind & 1]);
}

static char *put_words(char *out, struct rng *rng, uint32_t count)
{
    out = put_word(out, rng);
    while (--count > 0)
        out = put_word(put_char(out, ' '), rng);
    return out;
}

static char *put_sentence(char *out, struct rng *rng, char escape)
{
    char *first = out;
    out = put_words(out, rng, random_between(rng, 3, 14));
    if (*first >= 'a' && *first <= 'z')
        *first += 'A' - 'a';

    uint32_t ending = random_below(rng, 16);
    if (ending < 7) {
        out = put_char(put_char(out, ','), ' ');
        out = put_words(out, rng, random_between(rng, 2, 9));
    } else if (ending == 7) {
        out = put_char(put_char(put_char(out, ' '), escape), '"');
        out = put_words(out, rng, random_between(rng, 1, 3));
        out = put_char(put_char(out, escape), '"');
    }
    return out;
}

char *put_prose(char *out, struct rng *rng, uint32_t length, char escape)
{
    const char *enough = out + length;
    out = put_sentence(out, rng, escape);
    while (out < enough) {
        out = put_phrase(out, &PICK(rng, sentence_ends));
        out = put_sentence(out, rng, escape);
    }
    return one_in(rng, 4) ? out : put_char(out, '.');
}
