#include "rbc/model/pieces.h"

#include <stdlib.h>

/* Piece 0 buys nothing. Each price tier then has two: in the first, owned units are added to its
 * least purchase, and in the second, more is bought. */
int32_t rbc_piece_count(const rbc_model *model, int32_t component)
{
    return 1 + 2 * (1 + rbc_rules_of(model, component)->break_count);
}

static int64_t add_unless_unlimited(int64_t amount, int64_t more)
{
    return amount == RBC_UNLIMITED ? amount : amount + more;
}

static bool describe_tier(const rbc_rules *rules, int32_t tier, bool buys_more, rbc_piece *piece)
{
    int64_t least = tier > 0 ? rules->breaks[tier - 1].from : 0;
    int64_t most = tier < rules->break_count ? rules->breaks[tier].from : RBC_UNLIMITED;
    least = least > rules->min_order ? least : rules->min_order;
    piece->from = least + (buys_more ? rules->owned : 0);
    piece->to = add_unless_unlimited(buys_more ? most : least, rules->owned);
    piece->bought = least;
    piece->buys_more = buys_more;
    piece->setup = rules->setup;
    if (tier > 0)
        piece->price = rules->breaks[tier - 1].price;
    return least < most && (buys_more || (least > 0 && rules->owned > 0));
}

bool rbc_piece_of(const rbc_model *model, int32_t component, int32_t number, rbc_piece *piece)
{
    const rbc_rules *rules = rbc_rules_of(model, component);
    *piece = (rbc_piece){.to = rules->owned, .price = model->price[component]};
    if (number > 0 ? !describe_tier(rules, (number - 1) / 2, number % 2 == 0, piece)
                   : rules->owned == 0)
        return false;
    if (piece->from < model->min[component]) {
        piece->bought += piece->buys_more ? model->min[component] - piece->from : 0;
        piece->from = model->min[component];
    }
    if (piece->to > model->max[component])
        piece->to = model->max[component];
    return piece->from <= piece->to && piece->to > 0;
}

static void price_along(const rbc_piece *piece, const mpq_t amount, mpq_t bought, mpq_t cost)
{
    mpq_set_ui(bought, 0, 1);
    if (piece->buys_more)
        mpq_set(bought, amount);
    rbc_mpq_add_wide(bought, piece->bought - (piece->buys_more ? piece->from : 0));
    rbc_mpq_set_number(cost, rbc_number_whole(piece->price));
    mpq_mul(cost, cost, bought);
    rbc_mpq_add_wide(cost, piece->setup);
}

int32_t rbc_cheapest_piece(const rbc_model *model, int32_t component, const mpq_t amount,
                           mpq_t bought, mpq_t cost)
{
    int32_t best = -1;
    mpq_t its_bought, its_cost;
    mpq_inits(its_bought, its_cost, NULL);
    for (int32_t number = 0; number < rbc_piece_count(model, component); number++) {
        rbc_piece piece;
        if (!rbc_piece_of(model, component, number, &piece) ||
            mpq_cmp_si(amount, piece.from, 1) < 0 ||
            (piece.to != RBC_UNLIMITED && mpq_cmp_si(amount, piece.to, 1) > 0))
            continue;
        price_along(&piece, amount, its_bought, its_cost);
        if (best < 0 || mpq_cmp(its_cost, cost) < 0) {
            mpq_swap(bought, its_bought);
            mpq_swap(cost, its_cost);
            best = number;
        }
    }
    mpq_clears(its_bought, its_cost, NULL);
    return best;
}

void rbc_exact_net(const rbc_model *model, const int64_t *counts, const char *const *amounts,
                   int32_t row, mpq_t net)
{
    mpq_t term;
    mpq_init(term);
    mpq_set_ui(net, 0, 1);
    for (int32_t j = 0; j < model->components; j++) {
        for (int32_t e = model->start[j]; counts[j] > 0 && e < model->start[j + 1]; e++) {
            if (model->resource[e] != row)
                continue;
            rbc_get_amount(counts, amounts, j, term);
            rbc_mpq_multiply(term, rbc_number_whole(model->amount[e]));
            mpq_add(net, net, term);
        }
    }
    mpq_clear(term);
}

/* What the counts overstate, per resource and then of the cost at list prices. The sums are over
 * one denominator, which spares a reduction for each term. */
typedef struct {
    const rbc_model *model;
    mpz_t *surplus;
    mpz_t denominator, term;
    mpq_t amount;
} surpluses;

static void add_surplus(surpluses *s, int32_t j, const mpq_t units)
{
    const rbc_model *model = s->model;
    if (!mpz_divisible_p(s->denominator, mpq_denref(units))) {
        mpz_gcd(s->term, s->denominator, mpq_denref(units));
        mpz_divexact(s->term, mpq_denref(units), s->term);
        mpz_mul(s->denominator, s->denominator, s->term);
        for (int32_t i = 0; i <= model->resources; i++)
            if (mpz_sgn(s->surplus[i]) != 0)
                mpz_mul(s->surplus[i], s->surplus[i], s->term);
    }
    mpz_divexact(s->term, s->denominator, mpq_denref(units));
    mpz_mul(s->term, s->term, mpq_numref(units));
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        mpz_addmul(s->surplus[model->resource[e]], s->term, RBC_MPZ(model->amount[e]));
    if (!model->rules)
        mpz_addmul(s->surplus[model->resources], s->term, RBC_MPZ(model->price[j]));
}

/* Returns whether the amount lies on a piece. */
static bool add_cost_under_rules(const rbc_model *model, int32_t j, int64_t count,
                                 const mpq_t amount, mpq_t cost)
{
    mpq_t bought, its_cost;
    mpq_inits(bought, its_cost, NULL);
    bool is_allowed = rbc_cheapest_piece(model, j, amount, bought, its_cost) >= 0;
    if (!is_allowed)
        price_along(&(rbc_piece){.buys_more = true, .price = model->price[j]}, amount, bought,
                    its_cost);
    rbc_mpq_add_wide(its_cost, -rbc_purchase_for(model, j, count).cost);
    mpq_add(cost, cost, its_cost);
    mpq_clears(bought, its_cost, NULL);
    return is_allowed;
}

/* Likewise, and whether the count is the amount rounded up. */
static bool round_amount(surpluses *s, int32_t j, int64_t count, const char *text, mpq_t cost)
{
    const rbc_model *model = s->model;
    mpq_set_str(s->amount, text, 10);
    bool is_allowed = model->rules ? add_cost_under_rules(model, j, count, s->amount, cost)
                                   : count > model->min[j] && count <= model->max[j];
    mpq_neg(s->amount, s->amount);
    rbc_mpq_add_wide(s->amount, count);
    add_surplus(s, j, s->amount);
    return is_allowed && rbc_is_divisible(model, j) && mpq_sgn(s->amount) > 0 &&
           mpz_cmp(mpq_numref(s->amount), mpq_denref(s->amount)) < 0;
}

rbc_fault rbc_round_amounts(const rbc_model *model, const int64_t *counts,
                            const char *const *amounts, rbc_wide *need, mpq_t cost)
{
    enum { USUAL_BITS = 256 };
    surpluses s = {model, .surplus = malloc((model->resources + 1) * sizeof(mpz_t))};
    if (!s.surplus)
        return (rbc_fault){RBC_FAULT_OVERFLOW, -1, -1};
    mpz_init_set_ui(s.denominator, 1);
    mpz_init2(s.term, USUAL_BITS);
    mpq_init(s.amount);
    for (int32_t i = 0; i <= model->resources; i++)
        mpz_init2(s.surplus[i], USUAL_BITS);
    rbc_fault fault = {RBC_FAULT_NONE, -1, -1};
    for (int32_t j = 0; j < model->components; j++)
        if (amounts[j] && !round_amount(&s, j, counts[j], amounts[j], cost))
            fault = (rbc_fault){RBC_FAULT_PACK, j, -1};
    for (int32_t i = 0; i < model->resources; i++) {
        rbc_wide surplus;
        mpz_cdiv_q(s.term, s.surplus[i], s.denominator);
        if (!rbc_mpz_get_wide(s.term, &surplus) || !rbc_wide_add(need[i], surplus, &need[i]))
            fault.kind = RBC_FAULT_OVERFLOW;
        mpz_clear(s.surplus[i]);
    }
    mpz_swap(mpq_numref(s.amount), s.surplus[model->resources]);
    mpz_swap(mpq_denref(s.amount), s.denominator);
    mpq_canonicalize(s.amount);
    mpq_sub(cost, cost, s.amount);
    mpz_clears(s.surplus[model->resources], s.denominator, s.term, NULL);
    mpq_clear(s.amount);
    free(s.surplus);
    return fault;
}
