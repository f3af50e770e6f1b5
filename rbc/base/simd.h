/* Vector instructions chosen at run time, so that one binary runs on any processor. */
#ifndef RBC_BASE_SIMD_H
#define RBC_BASE_SIMD_H

/* Compiles a function twice, with and without AVX2 and FMA; the loader picks one. The choice is
 * made before ThreadSanitizer has started, which it does not survive. A build that has those
 * instructions anyway needs no choice, and GCC 12 crashes on one under AVX-512. */
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__) && !defined(__AVX2__) && !defined(RBC_NO_DISPATCH)
#if __GNUC__ >= 12
#define RBC_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define RBC_VECTORISED __attribute__((target_clones("avx2", "default")))
#endif
#else
#define RBC_VECTORISED
#endif

/* For the helpers of such a function: once inlined, they use its instructions. */
#define RBC_INLINE static inline __attribute__((always_inline))

#endif
