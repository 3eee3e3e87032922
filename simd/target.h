/* Compiles the functions between these two for an instruction set, so that no file needs its own
 * compiler flags and one binary runs on every x86-64 processor. */
#ifndef CSVJET_SIMD_TARGET_H
#define CSVJET_SIMD_TARGET_H

#define PRAGMA(text) _Pragma(#text)

#ifdef __clang__
#define BEGIN_TARGET(features)                                                                     \
    PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#else
#define BEGIN_TARGET(features) PRAGMA(GCC push_options) PRAGMA(GCC target(features))
#define END_TARGET PRAGMA(GCC pop_options)
#endif

#endif
