# Helpers with no state and no public symbol. Both libraries and the command take a copy.
support_sources = files(
  'error.c',
  'image_check.c',
  'memory.c',
  'numeric.c',
  'parallel.c',
  'platform.c',
)

library_sources = files(
  'context.c',
  'image.c',
  'isa.c',
  'pool.c',
  'sort.c',
)
