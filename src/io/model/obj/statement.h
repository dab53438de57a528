/* The lines of OBJ and MTL files. */
#pragma once

#include "io/model/draft.h"
#include "io/model/text.h"

typedef struct statement {
    text keyword, rest;
    const char *place; /* in the file, for messages */
} statement;

/* Takes the next line that is not blank, joined with those that a backslash carries it on to. A comment's
 * keyword starts with '#'. False at the end, and after any failure. */
bool statement_take(draft *work, text *file, statement *next);

/* Whether nothing is left but a comment. */
static inline bool statement_ends(text *rest) {
    text_skip_space(rest);
    return rest->at == rest->end || *rest->at == '#';
}

/* Takes up to `most` numbers, and gives their count. */
size_t statement_numbers(text *rest, double *values, size_t most);

/* The rest as a name, which may hold spaces: without quotes around it or a comment after it. */
text statement_name(text rest);
