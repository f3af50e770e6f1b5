/* Linked into a copy of the program, where GMP's first number then takes more memory than the test
 * allows. */
#include <gmp.h>

void wrap_mpz_init(mpz_t number) __asm__("__wrap___gmpz_init");

void wrap_mpz_init(mpz_t number)
{
    mpz_init2(number, (mp_bitcnt_t)1 << 36);
}
