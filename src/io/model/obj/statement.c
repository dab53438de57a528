#include "io/model/obj/statement.h"

static bool continues(text line) {
    line = text_trim(line);
    return line.at < line.end && line.end[-1] == '\\' && *line.at != '#';
}

static text join_lines(draft *work, text *file, text line) {
    const char *start = line.at;
    while (continues(line) && text_take_line(file, &line))
        ;
    const size_t length = (size_t)(file->at - start);
    char *joined = draft_scratch(work, length, 1);
    if (!joined)
        return line;
    memcpy(joined, start, length);
    bool line_ends = true;
    for (char *at = joined + length; at-- > joined;) {
        if (*at == '\\' && line_ends)
            *at = ' ';
        line_ends = *at == '\n' || *at == '\r' || (line_ends && text_is_space(*at));
    }
    return (text){joined, joined + length};
}

bool statement_take(draft *work, text *file, statement *next) {
    if (!text_take_line(file, &next->rest))
        return false;
    next->place = next->rest.at;
    if (continues(next->rest))
        next->rest = join_lines(work, file, next->rest);
    /* Files that were joined end to end have a byte order mark at each seam. */
    next->rest = text_of_file((file_bytes){(uint8_t *)next->rest.at, text_length(next->rest)});
    next->keyword = text_take_word(&next->rest);
    if (text_length(next->keyword) == 0)
        next->keyword = text_of("#");
    return draft_ok(work);
}

size_t statement_numbers(text *rest, double *values, size_t most) {
    size_t count = 0;
    while (count < most && text_take_number(rest, &values[count]))
        count++;
    return count;
}

text statement_name(text rest) {
    rest = text_trim(rest);
    for (const char *at = rest.at + 1; at < rest.end; at++)
        if (*at == '#' && text_is_space(at[-1]) && at + 1 < rest.end && text_is_space(at[1]))
            rest = text_trim((text){rest.at, at});
    if (text_length(rest) >= 2 && *rest.at == '"' && rest.end[-1] == '"' &&
        !memchr(rest.at + 1, '"', text_length(rest) - 2))
        return (text){rest.at + 1, rest.end - 1};
    return rest;
}
