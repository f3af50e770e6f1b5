#include "rbc/base/environment.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdint.h>

#if defined(__ASSOCIATIVE_MATH__) || __FINITE_MATH_ONLY__
#error "rbc's bounds need IEEE arithmetic: build it without -ffast-math and -Ofast"
#endif

#ifdef __x86_64__
#include <xmmintrin.h>

/* Here <fenv.h> saves and loads the whole x87 state, which would slow the quickest solves by a
 * fifth. So we read the registers, and write only those that differ. */
typedef struct {
    unsigned sse;
    uint16_t x87_control, x87_status;
} float_state;

enum { SSE_DEFAULT = 0x1f80, SSE_FLAGS = 0x3f, X87_DEFAULT = 0x37f };

static float_state read_registers(void)
{
    float_state state = {.sse = _mm_getcsr()};
    __asm__ volatile("fnstcw %0" : "=m"(state.x87_control));
    __asm__ volatile("fnstsw %0" : "=a"(state.x87_status));
    return state;
}

static void write_registers(float_state now, unsigned sse, uint16_t x87_control)
{
    if (now.sse != sse)
        _mm_setcsr(sse);
    if (now.x87_control != x87_control)
        __asm__ volatile("fldcw %0" : : "m"(x87_control));
}

static void set_default_floats(float_state *host)
{
    *host = read_registers();
    write_registers(*host, SSE_DEFAULT | (host->sse & SSE_FLAGS), X87_DEFAULT);
}

static void restore_floats(const float_state *host)
{
    float_state now = read_registers();
    int raised = now.x87_status & ~host->x87_status & FE_ALL_EXCEPT;
    if (raised) {
        feclearexcept(raised);
        now = read_registers();
    }
    write_registers(now, host->sse, host->x87_control);
}
#else
typedef fenv_t float_state;

static void set_default_floats(float_state *host)
{
    fegetenv(host);
    fesetenv(FE_DFL_ENV);
}

static void restore_floats(const float_state *host)
{
    fesetenv(host);
}
#endif

static locale_t c_locale;

static void create_c_locale(void)
{
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

bool rbc_environment_switch(bool own)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local struct {
        bool is_own;
        float_state host_floats;
        locale_t host_locale;
    } thread;

    bool was_own = thread.is_own;
    thread.is_own = own;
    if (own && !was_own) {
        pthread_once(&once, create_c_locale);
        set_default_floats(&thread.host_floats);
        thread.host_locale = uselocale(c_locale);
    } else if (was_own && !own) {
        uselocale(thread.host_locale);
        restore_floats(&thread.host_floats);
    }
    return was_own;
}
