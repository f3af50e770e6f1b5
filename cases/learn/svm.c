#include "cases/learn/svm.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<svm.h>) /* as in conda-forge and Homebrew */
#include <svm.h>
#else
#include <libsvm/svm.h>
#endif

enum { FOLDS = 2, NO_FOLD = -1 };

enum {
    MEGABYTE = 1 << 20,
    LARGEST_CACHE = 200 * MEGABYTE, /* of kernel values */
    BYTES_PER_POINT = 512,          /* twice what libsvm's other arrays take */
    CACHE_PER_GAP = 4               /* as it frees and resizes columns, the heap gets gaps */
};

struct rbc_svm_points {
    int count;
    size_t width; /* nodes for each point */
    int kernel_type;
    double gamma;
    struct svm_node nodes[];
};

static rbc_svm_points *new_points(int count, size_t width, int kernel_type, double gamma)
{
    rbc_svm_points *points = malloc(sizeof *points + count * width * sizeof *points->nodes);
    if (!points)
        return NULL;
    *points = (rbc_svm_points){count, width, kernel_type, gamma};
    for (int i = 0; i < count; i++)
        points->nodes[i * width + width - 1] = (struct svm_node){.index = -1};
    return points;
}

rbc_svm_points *rbc_svm_tabulate(int count, rbc_kernel_source *kernel, const void *context)
{
    float *row = malloc(count * sizeof *row);
    rbc_svm_points *points = row ? new_points(count, count + 2, PRECOMPUTED, 0) : NULL;
    for (int i = 0; points && i < count; i++) {
        struct svm_node *nodes = &points->nodes[i * points->width];
        kernel(context, i, row);
        nodes[0] = (struct svm_node){0, i + 1};
        for (int j = 0; j < count; j++)
            nodes[j + 1] = (struct svm_node){j + 1, row[j]};
    }
    free(row);
    return points;
}

/* libsvm's points are sparse, so each value of a category can have an indicator of its own. */
static void spread_categories(rbc_svm_points *points, const rbc_training *training)
{
    int numeric = training->dimensions - training->categories, last = numeric;
    for (int d = numeric; d < training->dimensions; d++) {
        int first = last + 1;
        for (int i = 0; i < points->count; i++) {
            struct svm_node *node = &points->nodes[i * points->width + d];
            *node = (struct svm_node){first + (int)node->value, 1};
            last = node->index > last ? node->index : last;
        }
    }
}

rbc_svm_points *rbc_svm_copy(const rbc_training *training, const rbc_learning *settings)
{
    size_t dimensions = training->dimensions;
    rbc_svm_points *points =
        new_points(training->count, dimensions + 1,
                   settings->kernel == RBC_KERNEL_LINEAR ? LINEAR : RBF, settings->gamma);
    for (int i = 0; points && i < training->count; i++)
        for (size_t d = 0; d < dimensions; d++)
            points->nodes[i * points->width + d] =
                (struct svm_node){(int)d + 1, training->points[i * dimensions + d]};
    if (points)
        spread_categories(points, training);
    return points;
}

void rbc_svm_points_destroy(rbc_svm_points *points)
{
    free(points);
}

static void discard(const char *text)
{
    (void)text;
}

static void silence(void)
{
    svm_set_print_string_function(discard);
}

static struct svm_node *point_at(const rbc_svm_points *points, int i)
{
    return (struct svm_node *)&points->nodes[i * points->width];
}

/* Deals each class to the folds in turn; `dealt` starts as zeros. */
static int next_fold(int dealt[2], int class)
{
    return dealt[class > 0]++ % FOLDS;
}

static bool can_allocate(size_t bytes)
{
    void *volatile block = malloc(bytes);
    bool found = block != NULL;
    free(block);
    return found;
}

/* libsvm crashes if an allocation fails, so it starts only when there is room for this training
 * beside all that are under way. A smaller cache changes only its speed. NULL if there is none. */
static struct svm_model *train_within_memory(const struct svm_problem *problem,
                                             struct svm_parameter *parameters)
{
    static atomic_size_t promised;
    size_t count = problem->l, arrays = count * BYTES_PER_POINT;
    size_t cache = count * count * sizeof(float) + arrays;
    if (cache > LARGEST_CACHE)
        cache = LARGEST_CACHE;
    struct svm_model *model = NULL;
    do {
        size_t bytes = arrays + cache + cache / CACHE_PER_GAP;
        parameters->cache_size = (double)cache / MEGABYTE;
        if (can_allocate(atomic_fetch_add(&promised, bytes) + bytes))
            model = svm_train(problem, parameters);
        atomic_fetch_sub(&promised, bytes);
        cache /= 2;
    } while (!model && cache > arrays);
    return model;
}

/* Trains on the points outside a fold. The caller frees the problem's arrays, which the model
 * refers to. NULL if there is no memory. */
static struct svm_model *solve(const rbc_svm_points *points, const rbc_svm_task *task, int held_out,
                               struct svm_problem *problem)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence);
    *problem = (struct svm_problem){.y = malloc(points->count * sizeof(double)),
                                    .x = malloc(points->count * sizeof(struct svm_node *))};
    if (!problem->y || !problem->x)
        return NULL;
    int dealt[2] = {0};
    for (int i = 0; i < points->count; i++)
        if (task->classes[i] != 0 && next_fold(dealt, task->classes[i]) != held_out) {
            problem->y[problem->l] = task->classes[i];
            problem->x[problem->l++] = point_at(points, i);
        }
    struct svm_parameter parameters = {
        .svm_type = C_SVC,
        .kernel_type = points->kernel_type,
        .gamma = points->gamma,
        .eps = 1e-3,
        /* The same penalty in all, so that outputs have the same scale with fewer points. */
        .C = held_out == NO_FOLD ? task->penalty : task->penalty * FOLDS / (FOLDS - 1),
        .shrinking = 1,
    };
    return train_within_memory(problem, &parameters);
}

static void release(struct svm_model *model, struct svm_problem *problem)
{
    svm_free_and_destroy_model(&model);
    free(problem->y);
    free(problem->x);
}

/* libsvm may take either class for the positive one. */
static double sign_of(const struct svm_model *model)
{
    return model->label[0];
}

static double output_at(const struct svm_model *model, const struct svm_node *point)
{
    double output;
    svm_predict_values(model, point, &output);
    return sign_of(model) * output;
}

rbc_status rbc_svm_train(const rbc_svm_points *points, rbc_svm_task *task, double *outputs,
                         rbc_error *err)
{
    struct svm_problem problem;
    struct svm_model *model = solve(points, task, NO_FOLD, &problem);
    rbc_status status = model ? RBC_OK : rbc_no_memory(err);
    if (model) {
        memset(task->weights, 0, points->count * sizeof *task->weights);
        for (int i = 0; i < model->l; i++) {
            size_t point = (problem.x[model->sv_indices[i] - 1] - points->nodes) / points->width;
            task->weights[point] = sign_of(model) * model->sv_coef[0][i];
        }
        task->bias = -sign_of(model) * model->rho[0];
        for (int i = 0; outputs && i < points->count; i++)
            if (task->classes[i] != 0)
                outputs[i] = output_at(model, point_at(points, i));
    }
    release(model, &problem);
    return status;
}

rbc_status rbc_svm_cross_validate(const rbc_svm_points *points, const rbc_svm_task *task,
                                  double *outputs, rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int fold = 0; status == RBC_OK && fold < FOLDS; fold++) {
        struct svm_problem problem;
        struct svm_model *model = solve(points, task, fold, &problem);
        status = model ? RBC_OK : rbc_no_memory(err);
        for (int i = 0, dealt[2] = {0}; model && i < points->count; i++)
            if (task->classes[i] != 0 && next_fold(dealt, task->classes[i]) == fold)
                outputs[i] = output_at(model, point_at(points, i));
        release(model, &problem);
    }
    return status;
}
