/* SCIP, whose defaults are one thread and zero gap. It tries earlier solutions on each demand. */
#include "benchmarks/harness/support.h"
#include "benchmarks/peers/peer.h"
#include "rbc/base/number.h"

#include <math.h>
#include <scip/scip.h>
#include <scip/scipdefplugins.h>

typedef struct {
    SCIP *scip;
    SCIP_VAR **columns;
    SCIP_CONS **rows;
    const stopwatch *watch;
} scip;

static void expect(SCIP_RETCODE code)
{
    if (code != SCIP_OKAY)
        die("a call to SCIP failed");
}

/* SCIP's own processor clock makes a system call so often that it can double the time. */
static SCIP_RETCODE watch_search(SCIP *own, SCIP_EVENTHDLR *handler, SCIP_EVENT *event,
                                 SCIP_EVENTDATA *data)
{
    (void)event, (void)data;
    const scip *s = (const scip *)SCIPeventhdlrGetData(handler);
    return stopwatch_out_of_cpu(s->watch) ? SCIPinterruptSolve(own) : SCIP_OKAY;
}

static SCIP_RETCODE start_watching(SCIP *own, SCIP_EVENTHDLR *handler)
{
    return SCIPcatchEvent(own, SCIP_EVENTTYPE_NODESOLVED | SCIP_EVENTTYPE_LPEVENT, handler, NULL,
                          NULL);
}

static SCIP_CONS *add_row(scip *s, const rbc_linear *linear, const rbc_linear_row *row)
{
    SCIP_CONS *made;
    double infinity = SCIPinfinity(s->scip);
    expect(SCIPcreateConsBasicLinear(s->scip, &made, "", 0, NULL, NULL, -infinity, infinity));
    for (size_t e = row->start; e < row->end; e++)
        expect(SCIPaddCoefLinear(s->scip, made, s->columns[linear->entries[e].column],
                                 rbc_wide_to_double(linear->entries[e].coefficient)));
    expect(SCIPaddCons(s->scip, made));
    SCIP_CONS *kept = made; /* the problem holds it from here on */
    expect(SCIPreleaseCons(s->scip, &made));
    return kept;
}

static scip *create(const rbc_linear *linear)
{
    scip *s = allocate(1, sizeof *s);
    s->columns = allocate(linear->column_count, sizeof(SCIP_VAR *));
    s->rows = allocate(linear->row_count, sizeof(SCIP_CONS *));
    expect(SCIPcreate(&s->scip));
    SCIPsetMessagehdlrQuiet(s->scip, TRUE);
    expect(SCIPincludeDefaultPlugins(s->scip));
    expect(SCIPsetBoolParam(s->scip, "misc/catchctrlc", FALSE));
    SCIP_EVENTHDLR *handler;
    expect(SCIPincludeEventhdlrBasic(s->scip, &handler, "stopwatch", "", watch_search,
                                     (SCIP_EVENTHDLRDATA *)s));
    expect(SCIPsetEventhdlrInitsol(s->scip, handler, start_watching));
    return s;
}

static SCIP_VARTYPE type_of(const rbc_linear_column *column)
{
    return column->is_level ? SCIP_VARTYPE_CONTINUOUS : SCIP_VARTYPE_INTEGER;
}

static void *load(const rbc_linear *linear)
{
    scip *s = create(linear);
    expect(SCIPcreateProbBasic(s->scip, "demand"));
    for (int32_t j = 0; j < linear->column_count; j++) {
        const rbc_linear_column *column = &linear->columns[j];
        SCIP_VAR *made;
        expect(SCIPcreateVarBasic(s->scip, &made, NULL, 0, SCIPinfinity(s->scip),
                                  rbc_wide_to_double(column->cost), type_of(column)));
        expect(SCIPaddVar(s->scip, made));
        s->columns[j] = made;
        expect(SCIPreleaseVar(s->scip, &made));
    }
    for (int32_t i = 0; i < linear->row_count; i++)
        s->rows[i] = add_row(s, linear, &linear->rows[i]);
    return s;
}

static void set_bounds(void *solver, const rbc_linear *linear)
{
    scip *s = solver;
    double infinity = SCIPinfinity(s->scip);
    expect(SCIPfreeTransform(s->scip));
    for (int32_t j = 0; j < linear->column_count; j++) {
        const rbc_linear_column *column = &linear->columns[j];
        double upper = column->upper == RBC_UNLIMITED ? infinity : (double)column->upper;
        expect(SCIPchgVarLb(s->scip, s->columns[j], 0));
        expect(SCIPchgVarUb(s->scip, s->columns[j], upper));
        expect(SCIPchgVarLb(s->scip, s->columns[j], (double)column->lower));
    }
    for (int32_t i = 0; i < linear->row_count; i++) {
        double bound = rbc_wide_to_double(linear->rows[i].bound);
        expect(SCIPchgRhsLinear(s->scip, s->rows[i], infinity));
        expect(SCIPchgLhsLinear(s->scip, s->rows[i], bound));
        if (linear->rows[i].equality)
            expect(SCIPchgRhsLinear(s->scip, s->rows[i], bound));
    }
}

static rbc_outcome solve(void *solver, stopwatch *watch, int32_t components, int64_t *counts)
{
    scip *s = solver;
    s->watch = watch;
    expect(SCIPsetRealParam(s->scip, "limits/time", stopwatch_wall_limit(watch)));
    if (SCIPsolve(s->scip) != SCIP_OKAY)
        return RBC_UNKNOWN;
    SCIP_STATUS status = SCIPgetStatus(s->scip);
    if (status == SCIP_STATUS_INFEASIBLE || status == SCIP_STATUS_INFORUNBD)
        return RBC_INFEASIBLE;
    SCIP_SOL *best = SCIPgetBestSol(s->scip);
    if (!best)
        return RBC_UNKNOWN;
    for (int32_t j = 0; j < components; j++)
        counts[j] = llround(SCIPgetSolVal(s->scip, best, s->columns[j]));
    return status == SCIP_STATUS_OPTIMAL ? RBC_OPTIMAL : RBC_FEASIBLE;
}

static void destroy(void *solver)
{
    scip *s = solver;
    expect(SCIPfree(&s->scip));
    free(s->columns);
    free(s->rows);
    free(s);
}

static void set_target(void *solver, double cost)
{
    const scip *s = solver;
    expect(SCIPsetRealParam(s->scip, "limits/primal", cost));
}

const peer scip_peer = {"scip", load, set_bounds, solve, destroy, set_target};

#ifdef HAVE_SCIP_EXACT

static SCIP_RATIONAL *rational(rbc_wide value)
{
    char text[RBC_NUMBER_TEXT];
    SCIP_RATIONAL *made;
    expect(SCIPrationalCreate(&made));
    SCIPrationalSetString(made, rbc_number_format(rbc_number_whole(value), text));
    return made;
}

static SCIP_VAR *add_exact_column(scip *s, const rbc_linear_column *column)
{
    SCIP_RATIONAL *lower = rational(column->lower), *upper = rational(column->upper);
    SCIP_RATIONAL *cost = rational(column->cost);
    if (column->upper == RBC_UNLIMITED)
        SCIPrationalSetInfinity(upper);
    SCIP_VAR *made;
    expect(SCIPcreateVarBasic(s->scip, &made, NULL, 0, SCIPinfinity(s->scip), 0, type_of(column)));
    expect(SCIPaddVarExactData(s->scip, made, lower, upper, cost));
    expect(SCIPaddVar(s->scip, made));
    SCIP_VAR *kept = made; /* the problem holds it from here on */
    expect(SCIPreleaseVar(s->scip, &made));
    SCIPrationalFree(&cost);
    SCIPrationalFree(&upper);
    SCIPrationalFree(&lower);
    return kept;
}

static void add_exact_row(scip *s, const rbc_linear *linear, const rbc_linear_row *row)
{
    SCIP_RATIONAL *least = rational(row->bound), *most = rational(row->bound);
    if (!row->equality)
        SCIPrationalSetInfinity(most);
    SCIP_CONS *made;
    expect(SCIPcreateConsBasicExactLinear(s->scip, &made, "", 0, NULL, NULL, least, most));
    for (size_t e = row->start; e < row->end; e++) {
        SCIP_RATIONAL *value = rational(linear->entries[e].coefficient);
        expect(SCIPaddCoefExactLinear(s->scip, made, s->columns[linear->entries[e].column], value));
        SCIPrationalFree(&value);
    }
    expect(SCIPaddCons(s->scip, made));
    expect(SCIPreleaseCons(s->scip, &made));
    SCIPrationalFree(&most);
    SCIPrationalFree(&least);
}

static void *load_exact(const rbc_linear *linear)
{
    scip *s = create(linear);
    expect(SCIPsetBoolParam(s->scip, "exact/enable", TRUE));
    return s;
}

/* Each demand is a new problem, which frees the last. */
static void set_exact_problem(void *solver, const rbc_linear *linear)
{
    scip *s = solver;
    expect(SCIPcreateProbBasic(s->scip, "demand"));
    for (int32_t j = 0; j < linear->column_count; j++)
        s->columns[j] = add_exact_column(s, &linear->columns[j]);
    for (int32_t i = 0; i < linear->row_count; i++)
        add_exact_row(s, linear, &linear->rows[i]);
}

const peer scip_exact_peer = {"scip-exact", load_exact, set_exact_problem, solve, destroy, NULL};

#endif
