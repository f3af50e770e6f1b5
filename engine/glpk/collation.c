#include "engine/glpk/collation.h"

#include "engine/glpk/guard.h"
#include "rbc/base/array.h"

#include <errno.h>
#include <float.h>
#include <glpk.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const rbc_transcript *transcript;
    rbc_collation *out;
    int descriptor; /* GLPK reads only from a path, so each piece gets one that needs no disk */
    char path[32];
} collator;

void rbc_collation_clear(rbc_collation *collation)
{
    rbc_names_clear(&collation->row_names);
    rbc_names_clear(&collation->column_names);
    free(collation->rows);
    free(collation->columns);
    free(collation->entries);
}

static rbc_status fail_at(const collator *c, int64_t line, rbc_error *err)
{
    if (err)
        rbc_error_at(err, rbc_source_name(c->transcript->source), line, err->message);
    return RBC_ERR_INPUT;
}

static rbc_status add_row(rbc_collation *out, glp_prob *piece, int i, rbc_error *err)
{
    const char *name = glp_get_row_name(piece, i);
    if (name && strcmp(name, RBC_FILLER_ROW) == 0)
        return RBC_OK;
    if (!rbc_reserve(out->rows, out->row_room, out->row_names.count + 1))
        return rbc_no_memory(err);
    out->rows[out->row_names.count] = (rbc_collated_row){
        glp_get_row_lb(piece, i), glp_get_row_ub(piece, i), glp_get_row_type(piece, i) == GLP_DB};
    return rbc_names_add(&out->row_names, name ? name : "row", err);
}

/* A piece leaves GLPK's defaults wherever it says nothing of a column. */
static rbc_status add_column(const collator *c, glp_prob *piece, int j, int32_t *index,
                             rbc_error *err)
{
    rbc_collation *out = c->out;
    const char *name = glp_get_col_name(piece, j);
    *index = rbc_names_find(&out->column_names, name);
    if (*index < 0) {
        *index = out->column_names.count;
        if (!rbc_reserve(out->columns, out->column_room, *index + 1))
            return rbc_no_memory(err);
        out->columns[*index] =
            (rbc_collated_column){.cost = glp_get_obj_coef(piece, j), .upper = DBL_MAX};
    }
    rbc_collated_column *column = &out->columns[*index];
    double lower = glp_get_col_lb(piece, j), upper = glp_get_col_ub(piece, j);
    if (lower != 0)
        column->lower = lower;
    if (upper == 1 && !c->transcript->is_mps)
        column->binary = true;
    else if (upper != DBL_MAX)
        column->upper = upper;
    column->integer |= glp_get_col_kind(piece, j) != GLP_CV;
    return *index < out->column_names.count ? RBC_OK : rbc_names_add(&out->column_names, name, err);
}

static void prefetch_columns(const rbc_collation *out, glp_prob *piece, int first)
{
    const char *names[RBC_NAMES_BATCH];
    int count = 0;
    for (; count < RBC_NAMES_BATCH && first + count <= glp_get_num_cols(piece); count++)
        names[count] = glp_get_col_name(piece, first + count);
    rbc_names_prefetch(&out->column_names, names, count);
}

static rbc_status add_piece(const collator *c, glp_prob *piece, rbc_error *err)
{
    rbc_collation *out = c->out;
    int rows = glp_get_num_rows(piece), columns = glp_get_num_cols(piece);
    int32_t rows_before = out->row_names.count;
    out->constant += glp_get_obj_coef(piece, 0);
    out->maximizing |= glp_get_obj_dir(piece) == GLP_MAX;
    if (!rbc_reserve(out->entries, out->entry_room, out->entry_count + glp_get_num_nz(piece)))
        return rbc_no_memory(err);
    rbc_status status = RBC_OK;
    for (int i = 1; status == RBC_OK && i <= rows; i++)
        status = add_row(out, piece, i, err);
    int *indices = glp_alloc(rows + 1, sizeof *indices);
    double *values = glp_alloc(rows + 1, sizeof *values);
    for (int j = 1; status == RBC_OK && j <= columns; j++) {
        if (j % RBC_NAMES_BATCH == 1)
            prefetch_columns(out, piece, j);
        int32_t column;
        if ((status = add_column(c, piece, j, &column, err)) != RBC_OK)
            break;
        int length = glp_get_mat_col(piece, j, indices, values);
        for (int k = 1; k <= length; k++)
            out->entries[out->entry_count++] =
                (rbc_collated_entry){rows_before + indices[k] - 1, column, values[k]};
        out->columns[column].count += length;
    }
    glp_free(indices);
    glp_free(values);
    return status;
}

/* GLPK has said "PATH:LINE: what is wrong". */
static rbc_status report_fault(const collator *c, const rbc_piece *piece, const rbc_glpk_call *call,
                               rbc_error *err)
{
    for (int k = 0; k < 2; k++) {
        rbc_error said = call->said[k];
        size_t length = strlen(c->path);
        if (strncmp(said.message, c->path, length) != 0 || said.message[length] != ':')
            continue;
        char *rest;
        int64_t line = strtoll(said.message + length + 1, &rest, 10) + piece->line_shift;
        rbc_transcript_restore(rest);
        rbc_error_set(err, "%s", rest + strspn(rest, ": "));
        return fail_at(c, line, err);
    }
    return rbc_fail(err, RBC_ERR_IO, "%s: GLPK could not read it: %s",
                    rbc_source_name(c->transcript->source), call->said[1].message);
}

static rbc_status cannot_copy(const collator *c, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_IO, "%s: cannot copy it for GLPK: %s",
                    rbc_source_name(c->transcript->source), strerror(errno));
}

static bool copy_piece(const collator *c, size_t p)
{
    const rbc_transcript *transcript = c->transcript;
    size_t start = transcript->pieces[p].start;
    size_t end =
        p + 1 < transcript->piece_count ? transcript->pieces[p + 1].start : transcript->text.length;
    ssize_t written = ftruncate(c->descriptor, (off_t)(end - start));
    for (size_t at = start; written >= 0 && at < end; at += written)
        written = pwrite(c->descriptor, transcript->text.bytes + at, end - at, (off_t)(at - start));
    return written >= 0;
}

static rbc_status read_pieces(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    const collator *c = context;
    const rbc_transcript *transcript = c->transcript;
    glp_prob *piece = glp_create_prob();
    rbc_status status = RBC_OK;
    for (size_t p = 0; status == RBC_OK && p < transcript->piece_count; p++) {
        if (!copy_piece(c, p))
            return cannot_copy(c, err);
        int failed = transcript->is_mps ? glp_read_mps(piece, GLP_MPS_FILE, NULL, c->path)
                                        : glp_read_lp(piece, NULL, c->path);
        status =
            failed ? report_fault(c, &transcript->pieces[p], call, err) : add_piece(c, piece, err);
    }
    return status;
}

static rbc_status sort_by_column(rbc_collation *out, rbc_error *err)
{
    rbc_collated_entry *sorted = calloc(out->entry_count + 1, sizeof *sorted);
    if (!sorted)
        return rbc_no_memory(err);
    size_t end = 0;
    for (int32_t j = 0; j < out->column_names.count; j++)
        out->columns[j].start = end += out->columns[j].count;
    for (size_t k = out->entry_count; k-- > 0;)
        sorted[--out->columns[out->entries[k].column].start] = out->entries[k];
    free(out->entries);
    out->entries = sorted;
    out->entry_room = out->entry_count;
    return RBC_OK;
}

rbc_status rbc_collate(const rbc_transcript *transcript, rbc_collation *out, rbc_error *err)
{
    if (transcript->text.failed || transcript->numerals.failed)
        return rbc_no_memory(err);
    collator c = {transcript, out, .descriptor = memfd_create("rbc", MFD_CLOEXEC)};
    if (c.descriptor < 0)
        return cannot_copy(&c, err);
    snprintf(c.path, sizeof c.path, "/proc/self/fd/%d", c.descriptor);
    rbc_status status = rbc_glpk_run(read_pieces, &c, NULL, err);
    close(c.descriptor);
    if (status == RBC_ERR_INTERNAL) /* what makes GLPK give up here is the file */
        return fail_at(&c, 1, err);
    return status == RBC_OK ? sort_by_column(out, err) : status;
}
