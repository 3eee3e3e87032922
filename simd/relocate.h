/* A stage that is plain C at every level, compiled for each to get its instruction that counts
 * bits. */
static void relocate(const struct stripping *stripping, const uint32_t *from, uint32_t *to,
                     size_t count)
{
    const struct stripping copy = *stripping;
    for (size_t i = 0; i < count; i++) {
        const uint32_t mask = from[i] / MASK_BITS;
        const uint64_t below = ((uint64_t)1 << from[i] % MASK_BITS) - 1;
        to[i] =
            copy.kept_before[mask] + (uint32_t)__builtin_popcountll(~copy.dropped[mask] & below);
    }
}
