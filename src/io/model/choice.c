#include "io/model/choice.h"

#include "core/error.h"
#include "io/model/data.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

brume_status choice_find(const char *text, const char *const *names, size_t count, const char *noun,
                         int32_t *index, brume_error *error) {
    size_t found = 0;
    while (found < count && strcmp(names[found], text) != 0)
        found++;
    if (found == count && text[0] && !text[strspn(text, "0123456789")])
        found = strtoull(text, NULL, 10);
    if (found < count) {
        *index = (int32_t)found;
        return BRUME_OK;
    }
    char list[400] = "none";
    for (size_t i = 0, used = 0; i < count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, names[i][0] ? "%s%zu \"%s\"" : "%s%zu%s",
                                 i ? ", " : "", i, names[i]);
    return FAIL_INVALID(error, "there is no %s \"%s\"; the file has %s", noun, text, list);
}
