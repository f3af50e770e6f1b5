#include "engine/solve/features.h"

#include "rbc/base/text.h"

enum {
    EXACT = 1 << RBC_METHOD_EXACT,
    GUIDED = 1 << RBC_METHOD_GUIDED,
    CBLR = 1 << RBC_METHOD_CBLR,
    DEEPENING = 1 << RBC_METHOD_DEEPENING,
    ANY = EXACT | GUIDED | CBLR | DEEPENING
};

/* What the graph of states, which adds single units, cannot express. */
enum { FRACTIONS = RBC_WITH_IDLE | RBC_WITH_DIVISIBLE };

/* The questions whose searches are not of the demand as it was posed. */
enum { STAGED = RBC_WITH_MAXIMIZE | RBC_WITH_MINIMIZE | RBC_WITH_SHORT | RBC_WITH_FROM };

const rbc_feature_row rbc_feature_table[] = {
    {RBC_WITH_SHIFTED, "a model with shifted variables", ANY, 0},
    {RBC_WITH_WHAT_IF, "a what-if", ANY, RBC_WITH_SHIFTED},
    {RBC_WITH_ITEMS, "--items", EXACT | GUIDED, RBC_WITH_SHIFTED},
    {RBC_WITH_IDLE, "--idle", EXACT | GUIDED, RBC_WITH_SHIFTED | RBC_WITH_ITEMS},
    {RBC_WITH_DIVISIBLE, "a divisible component", EXACT | GUIDED, RBC_WITH_ITEMS},
    {RBC_WITH_TOP, "--top", ANY, RBC_WITH_DIVISIBLE},
    {RBC_WITH_MAXIMIZE, "--maximize", ANY, RBC_WITH_SHIFTED},
    {RBC_WITH_MINIMIZE, "--minimize", ANY, RBC_WITH_SHIFTED},
    {RBC_WITH_TRADEOFF, "--tradeoff", ANY, RBC_WITH_DIVISIBLE | RBC_WITH_TOP},
    {RBC_WITH_SHORT, "--allow-short", EXACT | GUIDED,
     RBC_WITH_SHIFTED | RBC_WITH_ITEMS | FRACTIONS | RBC_WITH_TOP | RBC_WITH_TRADEOFF},
    {RBC_WITH_FROM, "--from", EXACT | GUIDED,
     RBC_WITH_SHIFTED | RBC_WITH_ITEMS | RBC_WITH_DIVISIBLE | RBC_WITH_TOP | RBC_WITH_TRADEOFF},
    {RBC_WITH_VERIFY, "--verify", ANY, RBC_WITH_ITEMS | RBC_WITH_TRADEOFF},
    {RBC_WITH_LEARN, "--learn", ANY, FRACTIONS | RBC_WITH_TOP | STAGED},
    {RBC_WITH_TRACE, "--trace", GUIDED | CBLR, RBC_WITH_ITEMS | FRACTIONS | RBC_WITH_TOP | STAGED},
    {RBC_WITH_REJECT, "a reject callback", CBLR | DEEPENING,
     RBC_WITH_SHIFTED | RBC_WITH_ITEMS | FRACTIONS | STAGED},
    {RBC_WITH_RANDOM_ORDER, "--order random", EXACT | GUIDED | CBLR, RBC_WITH_ITEMS},
    {RBC_WITH_GREEDY_ORDER, "--order greedy", GUIDED | CBLR, RBC_WITH_ITEMS | FRACTIONS},
    {RBC_WITH_PUBLISHED_ORDER, "--order published", CBLR, RBC_WITH_ITEMS | FRACTIONS},
    {RBC_WITH_STEPS, "--steps", GUIDED | CBLR, 0},
    {RBC_WITH_CHECK, "check", ANY, RBC_WITH_SHIFTED | RBC_WITH_TOP | STAGED},
    {RBC_WITH_CURVE, "curve", EXACT | GUIDED | CBLR, 0},
    {RBC_WITH_CONVERT, "convert", ANY, RBC_WITH_ITEMS},
    {RBC_WITH_QUERY, "library query", ANY, RBC_WITH_ITEMS | RBC_WITH_DIVISIBLE},
    {RBC_WITH_RANKER, "a ranker", EXACT | GUIDED | CBLR, RBC_WITH_ITEMS},
    {RBC_WITH_BLEND, "a ratio or share", ANY, RBC_WITH_SHIFTED | RBC_WITH_ITEMS},
    {RBC_WITH_SENSITIVITY, "--sensitivity", EXACT,
     RBC_WITH_SHIFTED | RBC_WITH_ITEMS | RBC_WITH_TOP | STAGED | RBC_WITH_CHECK},
    {0},
};

unsigned rbc_features_of(const rbc_catalog *catalog, const rbc_what_if *what_if, rbc_order order)
{
    static const unsigned of_order[] = {[RBC_ORDER_PUBLISHED] = RBC_WITH_PUBLISHED_ORDER,
                                        [RBC_ORDER_GREEDY] = RBC_WITH_GREEDY_ORDER,
                                        [RBC_ORDER_RANDOM] = RBC_WITH_RANDOM_ORDER};
    unsigned features = of_order[order];
    if (catalog->origin)
        features |= RBC_WITH_SHIFTED;
    if (catalog->items)
        features |= RBC_WITH_ITEMS;
    if (catalog->shares || (what_if && what_if->min.share_count + what_if->max.share_count > 0))
        features |= RBC_WITH_BLEND;
    if (rbc_has_divisible(catalog, what_if))
        features |= RBC_WITH_DIVISIBLE;
    if (!what_if)
        return features;
    if (what_if->idle.count > 0)
        features |= RBC_WITH_IDLE;
    if (rbc_what_if_edits_model(what_if) || what_if->budget.numerator >= 0)
        features |= RBC_WITH_WHAT_IF;
    return features;
}

static const rbc_feature_row *first_row_of(unsigned features)
{
    return &rbc_feature_table[__builtin_ctz(features)];
}

bool rbc_method_can(rbc_method method, rbc_feature feature)
{
    return first_row_of(feature)->methods & 1U << method;
}

static rbc_status refuse_method(const rbc_feature_row *row, rbc_error *err)
{
    rbc_text list = {0};
    const char *name = RBC_METHOD_NAMES;
    for (unsigned left = row->methods; left != 0; left >>= 1) {
        int length = (int)strcspn(name, "|");
        const char *joint = left == 1 ? " or " : ", ";
        if (left & 1)
            rbc_text_print(&list, "%s%.*s", list.length > 0 ? joint : "", length, name);
        name += length + 1;
    }
    rbc_error_set(err, "%s needs --method %s", row->name, rbc_text_string(&list));
    rbc_text_clear(&list);
    return RBC_ERR_INPUT;
}

rbc_status rbc_features_check(rbc_method method, unsigned features, rbc_error *err)
{
    if (features == 0)
        return RBC_OK;
    /* No other method would mend a conflict, so those come first. */
    for (const rbc_feature_row *row = rbc_feature_table; row->name; row++)
        if (row->feature & features && row->not_with & features)
            return rbc_fail(err, RBC_ERR_INPUT, "%s cannot be used with %s", row->name,
                            first_row_of(row->not_with & features)->name);
    for (const rbc_feature_row *row = rbc_feature_table; row->name; row++)
        if (row->feature & features && !rbc_method_can(method, row->feature))
            return refuse_method(row, err);
    return RBC_OK;
}

rbc_status rbc_bind_what_if(rbc_options *bound, const rbc_options *options,
                            const rbc_catalog *catalog, rbc_method method, unsigned features,
                            rbc_error *err)
{
    rbc_options_init(bound, NULL, RBC_GROUP_WHAT_IF, catalog);
    RBC_TRY(rbc_options_copy(bound, options, err));
    features |= rbc_features_of(catalog, &bound->what_if, options->order);
    return rbc_features_check(method, features, err);
}
