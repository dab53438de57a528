#include "cli/options.h"

#include "cli/report.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 48,
    FIRST_LONG_CODE = 256, /* getopt_long returns this plus an option's index, clear of every letter */
    HELP_COLUMN = 26,
};

bool parse_flag(const cli_option *option, const char *text) {
    (void)text;
    *(bool *)option->target = true;
    return true;
}

bool parse_text(const cli_option *option, const char *text) {
    *(const char **)option->target = text;
    return *text != '\0';
}

bool parse_integer(const cli_option *option, const char *text) {
    char *end;
    const double value = (double)strtoll(text, &end, 10);
    if (end == text || *end || value < option->min || value > option->max)
        return false;
    *(int32_t *)option->target = (int32_t)value;
    return true;
}

bool parse_number(const cli_option *option, const char *text) {
    char *end;
    const double value = strtod(text, &end);
    *(double *)option->target = value;
    return end != text && !*end && value >= option->min && value <= option->max;
}

bool parse_choice(const cli_option *option, const char *text) {
    for (int i = 0; option->choices[i]; i++) {
        if (strcasecmp(text, option->choices[i]) == 0) {
            *(int *)option->target = i;
            return true;
        }
    }
    return false;
}

/* Returns where the digits end, or NULL. */
static const char *read_digits(const char *text, int32_t *value) {
    char *end;
    const long long wide = strtoll(text, &end, 10);
    *value = (int32_t)wide;
    return isdigit((unsigned char)*text) && wide <= INT32_MAX ? end : NULL;
}

bool read_integer_pair(const char *text, const char *separators, int32_t pair[2]) {
    text = read_digits(text, &pair[0]);
    if (!text || !*text || !strchr(separators, *text))
        return false;
    text = read_digits(text + 1, &pair[1]);
    return text && !*text;
}

static int refuse_value(const char *command, const cli_option *option, const char *text) {
    char form[256] = "a value";
    if (option->expects) {
        snprintf(form, sizeof form, "%s", option->expects);
    } else if (option->choices) {
        strcpy(form, "one of");
        for (const char *const *choice = option->choices; *choice; choice++)
            snprintf(form + strlen(form), sizeof form - strlen(form), " %s%s", *choice, choice[1] ? "," : "");
    } else if (option->min < option->max) {
        snprintf(form, sizeof form, "a %s from %.10g to %.10g",
                 option->parse == parse_integer ? "whole number" : "number", option->min, option->max);
    }
    return report_usage(command, "--%s must be %s, not '%s'", option->name, form, text);
}

/* A command's options, in the forms that getopt_long takes. */
typedef struct option_table {
    const cli_option *options[MAX_OPTIONS];
    bool seen[MAX_OPTIONS];
    int count;
    struct option long_forms[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
} option_table;

static void add_options(option_table *table, const cli_option *list) {
    for (const cli_option *option = list; option && option->name; option++) {
        table->long_forms[table->count] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                            FIRST_LONG_CODE + table->count};
        table->options[table->count++] = option;
        char *end = strchr(table->letters, '\0');
        end[0] = option->letter;
        if (option->letter && option->value)
            end[1] = ':';
    }
}

static int find_option(const option_table *table, int code) {
    for (int i = 0; i < table->count; i++)
        if (code == FIRST_LONG_CODE + i || code == table->options[i]->letter)
            return i;
    return -1;
}

static void print_help(const char *command, const command_syntax *syntax, const option_table *table) {
    printf("Usage: brume %s %s\n\n%s\n\nOptions:\n", command, syntax->usage, syntax->about);
    for (int i = 0; i < table->count; i++) {
        const cli_option *option = table->options[i];
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s", option->name);
        if (option->value)
            width += printf(" %s", option->value);
        if (width + 2 > HELP_COLUMN) /* the man page splits at two spaces */
            width = printf("\n") - 1;
        printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
}

static int refuse_option(const char *command, const option_table *table, int code, const char *word) {
    const int index = optopt ? find_option(table, optopt) : -1;
    if (index >= 0)
        return report_usage(command, "--%s %s", table->options[index]->name,
                            code == ':' ? "needs a value" : "takes no value");
    return optopt ? report_usage(command, "unknown option '-%c'", optopt)
                  : report_usage(command, "unknown option '%s'", word);
}

/* A missing option is told before a spare operand, which is most likely its value. */
static int take_operands(int argc, char **argv, const command_syntax *syntax, const option_table *table,
                         const char **operands) {
    const int count = argc - optind;
    if (count < syntax->min_operands)
        return report_usage(argv[0], "too few arguments for: brume %s %s", argv[0], syntax->usage);
    bool is_waived = false;
    for (int i = 0; i < table->count; i++)
        is_waived |= table->options[i]->waives && table->seen[i];
    for (int i = 0; i < table->count && !is_waived; i++)
        if (table->options[i]->required && !table->seen[i])
            return report_usage(argv[0], "--%s %s is required", table->options[i]->name,
                                table->options[i]->value);
    if (count > syntax->max_operands)
        return report_usage(argv[0], "unexpected argument '%s'", argv[optind + syntax->max_operands]);
    for (int i = 0; i < count; i++)
        operands[i] = argv[optind + i];
    return KEEP_GOING;
}

int parse_command_line(int argc, char **argv, const command_syntax *syntax, const char **operands) {
    bool wants_help = false;
    const cli_option help[] = {{"help", NULL, "show this text", parse_flag, &wants_help, .letter = 'h'}, {0}};
    option_table table = {.letters = ":"};
    add_options(&table, syntax->options);
    add_options(&table, syntax->more_options);
    add_options(&table, help);

    for (int code; (code = getopt_long(argc, argv, table.letters, table.long_forms, NULL)) != -1;) {
        const int index = find_option(&table, code);
        if (index < 0)
            return refuse_option(argv[0], &table, code, argv[optind - 1]);
        if (!table.options[index]->parse(table.options[index], optarg))
            return refuse_value(argv[0], table.options[index], optarg);
        table.seen[index] = true;
    }
    if (wants_help) {
        print_help(argv[0], syntax, &table);
        return EXIT_OK;
    }
    return take_operands(argc, argv, syntax, &table, operands);
}

bool parse_size(const cli_option *option, const char *text) {
    int32_t *size = option->target;
    return read_integer_pair(text, "xX", size) && size[0] > 0 && size[1] > 0;
}
