#pragma once

/* Puts '?' for each control character, so that text from a file stays on one line and cannot drive a
 * terminal. Returns `text`. */
static inline char *replace_controls(char *text) {
    for (char *letter = text; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == 0x7f)
            *letter = '?';
    return text;
}
