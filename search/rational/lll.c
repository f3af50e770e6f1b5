#include "search/rational/lll.h"

#include <math.h>
#include <string.h>

enum { MOST_ITERATIONS = 20000 };

#define LARGEST_ENTRY 0x1p50L
#define WIDEST 1e18
#define LOVASZ_FACTOR 0.99L /* near 1 reduces best, and the bases are small */
#define THINNEST 0.25

typedef struct {
    int size, length;
    long double *step;       /* per basis vector: what one step along it does to each form */
    long double *weight;     /* per form: 1 / width^2 */
    long double *orthogonal; /* Gram-Schmidt */
    long double *norm;
    long double *dual; /* the inverse of the basis: the forms that count steps */
} basis;

static long double *vector(const basis *b, long double *vectors, int k)
{
    return vectors + (size_t)k * b->length;
}

static long double inner(const basis *b, const long double *u, const long double *v)
{
    long double sum = 0;
    for (int i = 0; i < b->length; i++)
        sum += u[i] * v[i] * b->weight[i];
    return sum;
}

/* Subtracts a multiple of vector j from vector k, unless the forms would grow too large. */
static void shear(basis *b, int k, int j, long double multiple)
{
    long double *to = b->dual + (size_t)j * b->size;
    const long double *from = b->dual + (size_t)k * b->size;
    for (int i = 0; i < b->size; i++)
        if (!(fabsl(to[i] + multiple * from[i]) < LARGEST_ENTRY))
            return;
    for (int i = 0; i < b->size; i++)
        to[i] += multiple * from[i];
    for (int i = 0; i < b->length; i++)
        vector(b, b->step, k)[i] -= multiple * vector(b, b->step, j)[i];
}

/* Shortens vector k by those before it. Returns its coefficient on the previous one. */
static long double shorten(basis *b, int k)
{
    long double *step = vector(b, b->step, k);
    for (int j = k - 1; j >= 0; j--) {
        long double multiple = rintl(inner(b, step, vector(b, b->orthogonal, j)) / b->norm[j]);
        if (multiple != 0)
            shear(b, k, j, multiple);
    }
    long double *own = vector(b, b->orthogonal, k);
    memcpy(own, step, sizeof *own * b->length);
    long double coefficient = 0;
    for (int j = 0; j < k; j++) {
        const long double *other = vector(b, b->orthogonal, j);
        coefficient = inner(b, own, other) / b->norm[j];
        for (int i = 0; i < b->length; i++)
            own[i] -= coefficient * other[i];
    }
    b->norm[k] = fmaxl(inner(b, own, own), 1e-100L);
    return coefficient;
}

static void swap_with_next(long double *one, int length)
{
    for (int i = 0; i < length; i++) {
        long double kept = one[i];
        one[i] = one[i + length];
        one[i + length] = kept;
    }
}

static void reduce(rbc_search *search, basis *b)
{
    for (int k = 0, left = MOST_ITERATIONS; k < b->size && left > 0; left--) {
        search->work += 8 * (int64_t)(k + 1) * b->length;
        if (rbc_search_halted(search))
            return;
        long double coefficient = shorten(b, k);
        if (k == 0 || b->norm[k] >= (LOVASZ_FACTOR - coefficient * coefficient) * b->norm[k - 1]) {
            k++;
        } else {
            k--;
            swap_with_next(vector(b, b->step, k), b->length);
            swap_with_next(b->dual + (size_t)k * b->size, b->size);
        }
    }
}

void rbc_lattice_thin_forms(rbc_search *search, const rbc_wide *forms, const double *widths,
                            int count, int width, rbc_wide *thin)
{
    rbc_arena *arena = &search->arena;
    rbc_arena_mark mark = arena->at;
    basis b = {width, count, .step = RBC_TAKE(arena, long double, width *count)};
    b.orthogonal = RBC_TAKE(arena, long double, width *count);
    b.weight = RBC_TAKE(arena, long double, count);
    b.norm = RBC_TAKE(arena, long double, width);
    b.dual = RBC_TAKE(arena, long double, width *width);
    if (arena->failed)
        return;
    for (int i = 0; i < count; i++) {
        long double extent = fmin(fmax(widths[i], THINNEST), WIDEST);
        b.weight[i] = 1 / (extent * extent);
        for (int k = 0; k < width; k++)
            vector(&b, b.step, k)[i] = (long double)forms[(size_t)i * width + k];
    }
    for (int k = 0; k < width * width; k++)
        b.dual[k] = k / width == k % width;
    reduce(search, &b);
    /* The last basis vectors are the longest, so the fewest steps along them fit. */
    for (int k = 0; k < width; k++)
        for (int j = 0; j < width; j++)
            thin[(size_t)k * width + j] = (int64_t)b.dual[(size_t)(width - 1 - k) * width + j];
    rbc_arena_release(arena, mark);
}
