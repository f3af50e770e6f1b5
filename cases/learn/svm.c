#include "cases/learn/svm.h"

#include <libsvm/svm.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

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
    return points;
}

void rbc_svm_points_free(rbc_svm_points *points)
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

static void solve(const rbc_svm_points *points, const struct svm_problem *problem,
                  rbc_svm_task *task)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence);
    struct svm_parameter parameters = {
        .svm_type = C_SVC,
        .kernel_type = points->kernel_type,
        .gamma = points->gamma,
        .cache_size = 200, /* MB */
        .eps = 1e-3,
        .C = task->penalty,
        .shrinking = 1,
    };
    struct svm_model *model = svm_train(problem, &parameters);
    int sign = model->label[0]; /* the class that libsvm takes for the positive one */
    memset(task->weights, 0, points->count * sizeof *task->weights);
    for (int i = 0; i < model->l; i++) {
        size_t point = (problem->x[model->sv_indices[i] - 1] - points->nodes) / points->width;
        task->weights[point] = sign * model->sv_coef[0][i];
    }
    task->bias = -sign * model->rho[0];
    svm_free_and_destroy_model(&model);
}

rbc_status rbc_svm_train(const rbc_svm_points *points, rbc_svm_task *task, rbc_error *err)
{
    struct svm_problem problem = {.y = malloc(points->count * sizeof(double)),
                                  .x = malloc(points->count * sizeof(struct svm_node *))};
    bool ready = problem.y && problem.x;
    for (int i = 0; ready && i < points->count; i++)
        if (task->classes[i] != 0) {
            problem.y[problem.l] = task->classes[i];
            problem.x[problem.l++] = (struct svm_node *)&points->nodes[i * points->width];
        }
    if (ready)
        solve(points, &problem, task);
    free(problem.y);
    free(problem.x);
    return ready ? RBC_OK : rbc_no_memory(err);
}
