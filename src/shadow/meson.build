library_sources += files(
  'page_cache.c',
  'page_drawer.c',
  'shadow_light.c',
  'shadows.c',
)
