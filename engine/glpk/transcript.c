#include "engine/glpk/transcript.h"

#include "rbc/base/array.h"
#include "rbc/io/csv/cell.h"

static const char hex[] = "0123456789abcdef";

void rbc_transcript_clear(rbc_transcript *transcript)
{
    rbc_text_free(&transcript->line);
    rbc_text_free(&transcript->text);
    rbc_text_free(&transcript->numerals);
    free(transcript->tickets);
    free(transcript->pieces);
}

void rbc_transcript_start_piece(rbc_transcript *transcript, int64_t line)
{
    if (rbc_reserve(transcript->pieces, transcript->piece_room, transcript->piece_count + 1))
        transcript->pieces[transcript->piece_count++] =
            (rbc_piece){transcript->text.length, line - 1};
    else
        transcript->text.failed = true;
}

void rbc_transcript_locate(const rbc_transcript *transcript, rbc_error *err)
{
    int64_t line = rbc_source_line_number(transcript->source);
    if (err)
        rbc_error_at(err, rbc_source_name(transcript->source), line > 0 ? line : 1, err->message);
}

rbc_status rbc_transcript_line(rbc_transcript *transcript, const char **line, size_t *length,
                               rbc_error *err)
{
    rbc_status status = rbc_source_line(transcript->source, line, length, err);
    if (status != RBC_OK || *length == 0)
        return status;
    rbc_text *copy = &transcript->line;
    copy->length = 0;
    rbc_text_add_bytes(copy, *line, *length);
    if (copy->failed)
        return rbc_no_memory(err);
    *line = copy->bytes;
    *length = rbc_plain_spaces(copy->bytes, *length);
    return RBC_OK;
}

static bool is_safe(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           (c != '\0' && strchr("_.,()'#", c));
}

void rbc_transcript_add_name(rbc_transcript *transcript, const char *name, size_t length)
{
    rbc_text_add(&transcript->text, " ");
    for (size_t i = 0; i < length; i++) {
        const char escaped[] = {'~', hex[(unsigned char)name[i] >> 4], hex[name[i] & 15]};
        bool like_number = i == 0 && !transcript->is_mps && strchr(".0123456789", name[0]);
        if (is_safe(name[i]) && !like_number)
            rbc_text_add_bytes(&transcript->text, name + i, 1);
        else
            rbc_text_add_bytes(&transcript->text, escaped, sizeof escaped);
    }
}

void rbc_transcript_restore(char *text)
{
    char *out = text;
    for (; *text; text++) {
        const char *high = *text == '~' && text[1] ? strchr(hex, text[1]) : NULL;
        const char *low = high && text[2] ? strchr(hex, text[2]) : NULL;
        *out++ = low ? (char)((high - hex) * 16 + (low - hex)) : *text;
        text += low ? 2 : 0;
    }
    *out = '\0';
}

rbc_status rbc_transcript_add_number(rbc_transcript *transcript, const char *number, size_t length,
                                     int64_t scale, rbc_error *err)
{
    int64_t ticket = RBC_FIRST_TICKET + (int64_t)transcript->ticket_count;
    if (ticket == RBC_TICKET_LIMIT)
        return rbc_transcript_fail(transcript, err, "too many numbers");
    if (!rbc_reserve(transcript->tickets, transcript->ticket_room, transcript->ticket_count + 1))
        return rbc_no_memory(err);
    transcript->tickets[transcript->ticket_count++] =
        (rbc_ticket){transcript->numerals.length, rbc_source_line_number(transcript->source)};
    bool has_sign = length > 1 && (*number == '-' || *number == '+') && !strchr("+-", number[1]);
    rbc_text_add_bytes(&transcript->numerals, number + has_sign, length - has_sign);
    rbc_text_add_bytes(&transcript->numerals, "", 1);
    rbc_text_add(&transcript->text, has_sign && *number == '-' ? " -" : " ");
    rbc_text_add_integer(&transcript->text, ticket * scale, 1);
    return RBC_OK;
}
