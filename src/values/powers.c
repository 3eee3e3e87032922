#include "values/powers.h"

#include <pthread.h>
#include <string.h>

/* 10^n and 5^n differ by a power of two, so they share their leading bits. 5^342 is below 2^795,
 * which leaves a quotient of 2^895 more than 64 bits. */
enum {
    LIMBS = 28
};

static uint64_t powers[POWER_LAST - POWER_FIRST + 1];

static uint64_t leading_bits(const uint32_t *limbs)
{
    int top = LIMBS - 1;
    while (!limbs[top])
        top--;
    uint64_t high = (uint64_t)limbs[top] << 32 | limbs[top - 1];
    int zeros = leading_zeros(high);
    return high << zeros | (uint64_t)limbs[top - 2] >> (32 - zeros);
}

static void compute_powers(void)
{
    uint32_t product[LIMBS] = {[2] = 1}, quotient[LIMBS] = {[LIMBS - 1] = 1U << 31};
    for (int power = 0; power <= POWER_LAST; power++) {
        powers[power - POWER_FIRST] = leading_bits(product);
        uint64_t carry = 0;
        for (int i = 0; i < LIMBS; i++, carry >>= 32) {
            carry += (uint64_t)product[i] * 5;
            product[i] = (uint32_t)carry;
        }
    }
    /* Rounding down at each division gives the same as rounding down once. */
    for (int power = -1; power >= POWER_FIRST; power--) {
        uint64_t rest = 0;
        for (int i = LIMBS - 1; i >= 0; i--, rest %= 5) {
            rest = rest << 32 | quotient[i];
            quotient[i] = (uint32_t)(rest / 5);
        }
        powers[power - POWER_FIRST] = leading_bits(quotient);
    }
}

void csvjet_fill_powers_of_ten(struct rules *rules)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compute_powers);
    memcpy(rules->powers_of_ten, powers, sizeof powers);
}
