#include "rbc/io/cell/cell.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"

#include <utf8proc.h>

/* A currency's code is its sign, if that means it wherever nothing else is said. The others follow
 * the last code point, by their place in the list. */
enum { FIRST_UNSIGNED = 0x110000, KRONE = FIRST_UNSIGNED - 1 };

static const struct {
    const char *names[4]; /* a longer one before any that it starts with */
    int32_t sign;
    bool owns_sign;
} currencies[] = {
    {{"USD", "US$", "dollars", "dollar"}, '$', true},
    {{"euros", "euro", "EUR"}, U'€', true},
    {{"GBP"}, U'£', true},
    {{"JPY", "円", "yen"}, U'¥', true},
    {{"INR", "Rs."}, U'₹', true},
    {{"RUB", "руб."}, U'₽', true},
    {{"KRW"}, U'₩', true},
    {{"ILS"}, U'₪', true},
    {{"THB"}, U'฿', true},
    {{"UAH"}, U'₴', true},
    {{"VND"}, U'₫', true},
    {{"TRY"}, U'₺', true},
    {{"PHP"}, U'₱', true},
    {{"NGN"}, U'₦', true},
    {{"CAD", "CA$", "C$"}, '$', false},
    {{"AUD", "AU$", "A$"}, '$', false},
    {{"NZD", "NZ$"}, '$', false},
    {{"HKD", "HK$"}, '$', false},
    {{"SGD", "S$"}, '$', false},
    {{"TWD", "NT$"}, '$', false},
    {{"MXN", "MX$"}, '$', false},
    {{"BRL", "R$"}, '$', false},
    {{"CNY", "RMB", "元"}, U'¥', false},
    {{"SEK"}, KRONE, false},
    {{"NOK"}, KRONE, false},
    {{"DKK"}, KRONE, false},
    {{"kr.", "kr"}, KRONE, true},
    {{"CHF", "Fr."}, 0, false},
    {{"PLN", "zł"}, 0, false},
    {{"CZK", "Kč"}, 0, false},
    {{"HUF"}, 0, false},
    {{"ZAR"}, 0, false},
    {{"AED"}, 0, false},
    {{"IDR"}, 0, false},
    {{"MYR"}, 0, false},
    {{"RON"}, 0, false},
    {{"BGN"}, 0, false},
    {{"SAR"}, 0, false},
    {{"EGP"}, 0, false},
    {{"PKR"}, 0, false},
};

size_t rbc_currency_at(const char *text, int32_t *code)
{
    int first = rbc_ascii_lower(*text);
    if (!(*text & 0x80) && *text != '$' && (first < 'a' || first > 'z'))
        return 0;
    for (int k = 0; k < RBC_COUNT(currencies); k++) {
        const char *const *names = currencies[k].names;
        for (int n = 0; n < RBC_COUNT(currencies[k].names) && names[n]; n++) {
            if (rbc_ascii_lower(*names[n]) != first || !rbc_starts_with_word(text, names[n]))
                continue;
            *code = currencies[k].owns_sign ? currencies[k].sign : FIRST_UNSIGNED + k;
            return strlen(names[n]);
        }
    }
    utf8proc_int32_t sign;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &sign);
    if (length < 1 || utf8proc_category(sign) != UTF8PROC_CATEGORY_SC || sign == U'¢' ||
        sign == U'￠')
        return 0;
    *code = sign == U'￥' ? (int32_t)U'¥' : sign;
    return (size_t)length;
}

int32_t rbc_currency_of(const char *text)
{
    int32_t code = 0;
    return text[rbc_currency_at(text, &code)] == '\0' ? code : 0;
}

bool rbc_currency_shows_as(int32_t stated, int32_t shown)
{
    int32_t place = stated - FIRST_UNSIGNED;
    return stated == shown ||
           (place >= 0 && place < RBC_COUNT(currencies) && currencies[place].sign == shown);
}
