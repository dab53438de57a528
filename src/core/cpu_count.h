#pragma once

#include <stdint.h>

/* The CPUs that this process may use. At least 1. */
int32_t cpu_count(void);
