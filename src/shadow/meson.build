library_sources += files(
  'page_cache.c',
  'page_drawer.c',
  'receiver_bounds.c',
  'shadow_light.c',
  'shadows.c',
)
