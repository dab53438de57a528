library_sources += files(
  'page_cache.c',
  'shadow_light.c',
  'shadows.c',
)
