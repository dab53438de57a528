/* A command lists its options once. The list drives getopt_long, the checks and --help. */
#pragma once

#include <brume/base.h>

typedef struct cli_option cli_option;

/* Stores what `text` says in option->target. False when it is not of the form in option->expects. */
typedef bool option_parser(const cli_option *option, const char *text);

struct cli_option {
    const char *name;  /* without the dashes; NULL ends a list */
    const char *value; /* what --help calls the value; NULL for a flag */
    const char *help;
    option_parser *parse;
    void *target;
    const char *expects; /* ends "--name must be ...", for a parser of the command's own */
    char letter;         /* the short form, if any */
    bool required;
    bool waives;                /* given, it stands in for those that are required */
    double min, max;            /* for parse_integer and parse_number */
    const char *const *choices; /* for parse_choice; ends in NULL */
};

option_parser parse_flag;    /* bool */
option_parser parse_text;    /* const char *, not empty */
option_parser parse_integer; /* int32_t, from min to max */
option_parser parse_number;  /* double, from min to max */
option_parser parse_size;    /* int32_t[2], from WxH */
option_parser parse_choice;  /* int or an enum: the index in choices */

/* Reads two whole numbers from 0 to INT32_MAX around one of the separators, as in "640x480". */
bool read_integer_pair(const char *text, const char *separators, int32_t pair[2]);

typedef struct command_syntax {
    const char *usage;                        /* what follows "brume NAME " */
    const char *about;                        /* one paragraph of --help, with its line breaks */
    const cli_option *options, *more_options; /* either may be NULL */
    int min_operands, max_operands;
} command_syntax;

enum {
    KEEP_GOING = -1
};

/* Returns KEEP_GOING, or the status to exit with after --help or a usage error. Options and operands may
 * come in any order. `operands` has room for max_operands, and those not given are left alone. */
int parse_command_line(int argc, char **argv, const command_syntax *syntax, const char **operands);
