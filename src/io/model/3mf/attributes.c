#include "io/model/3mf/reader.h"

#include "core/numeric.h"
#include "io/model/text.h"

#include <stdlib.h>

static void refuse(draft *work, const xml_element *element, const char *name, const char *wanted) {
    const char *value = xml_attribute(element, name);
    if (value)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "<%s>: %s=\"%.60s\" must be %s", element->name, name, value,
                   wanted);
    else
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "<%s> lacks %s", element->name, name);
}

static bool read_numbers(const char *value, double *numbers, size_t count) {
    text rest = text_of(value ? value : "");
    size_t taken = 0;
    while (taken < count && text_take_number(&rest, &numbers[taken]))
        taken++;
    return taken == count && text_length(text_trim(rest)) == 0;
}

double attribute_number(draft *work, const xml_element *element, const char *name) {
    double number = 0;
    if (!read_numbers(xml_attribute(element, name), &number, 1))
        refuse(work, element, name, "a number");
    return number;
}

uint32_t attribute_index(draft *work, const xml_element *element, const char *name) {
    const double number = attribute_number(work, element, name);
    if (number >= 0 && number <= INT32_MAX && number == floor(number))
        return (uint32_t)number;
    refuse(work, element, name, "a whole number from 0");
    return 0;
}

uint32_t attribute_index_or(draft *work, const xml_element *element, const char *name, uint32_t fallback) {
    return xml_attribute(element, name) ? attribute_index(work, element, name) : fallback;
}

/* An alpha of 0 was never set, as nobody prints nothing. */
color_value attribute_color(draft *work, const xml_element *element, const char *name) {
    const char *value = xml_attribute(element, name);
    const size_t digits = value && value[0] == '#' ? strspn(value + 1, "0123456789abcdefABCDEF") : 0;
    color_value color = {{1, 1, 1, 1}};
    if (digits != 6 && digits != 8) {
        refuse(work, element, name, "#RRGGBB or #RRGGBBAA");
        return color;
    }
    const unsigned long bits = strtoul(value + 1, NULL, 16);
    for (size_t i = 0; i < digits / 2; i++)
        color.of[i] = (float)(bits >> (4 * digits - 8 * (i + 1)) & 255) / 255;
    color.of[3] = color.of[3] > 0 ? color.of[3] : 1;
    return color;
}

/* The numbers are the three axes, and then the origin. */
affine attribute_transform(draft *work, const xml_element *element) {
    double numbers[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const char *value = xml_attribute(element, "transform");
    if (value && value[0] && !read_numbers(value, numbers, COUNT_OF(numbers)))
        refuse(work, element, "transform", "12 numbers");
    affine transform;
    for (int i = 0; i < 12; i++)
        transform.rows[i % 3][i / 3] = numbers[i];
    return transform;
}
