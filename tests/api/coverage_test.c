#include "support/scratch.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

static bool has_name(const char *source, const char *name) {
    while ((source = strstr(source, name))) {
        source += strlen(name);
        if (*source == '(' || *source == ',')
            return true;
    }
    return false;
}

Test(api, every_function_that_takes_a_pointer_is_walked) {
    const char *core = scratch_read(BRUME_SOURCE_ROOT "/tests/api/core_test.c", NULL);
    const char *io = scratch_read(BRUME_SOURCE_ROOT "/tests/api/io_test.c", NULL);
    regex_t declaration;
    glob_t headers;
    cr_assert_eq(regcomp(&declaration, "\nBRUME_API [^(]*(brume_[a-z0-9_]+)[(][^)]*[*[]", REG_EXTENDED), 0);
    cr_assert_eq(glob(BRUME_SOURCE_ROOT "/include/brume/*.h", 0, NULL, &headers), 0);
    int functions = 0;
    for (size_t i = 0; i < headers.gl_pathc; i++) {
        regmatch_t found[2];
        const char *rest = scratch_read(headers.gl_pathv[i], NULL);
        for (; regexec(&declaration, rest, 2, found, 0) == 0; rest += found[0].rm_eo, functions++) {
            char call[128];
            snprintf(call, sizeof call, "%.*s", (int)(found[1].rm_eo - found[1].rm_so),
                     rest + found[1].rm_so);
            cr_expect(has_name(core, call) || has_name(io, call), "tests/api does not call %s", call);
        }
    }
    cr_expect_gt(functions, 50);
    globfree(&headers);
    regfree(&declaration);
}
