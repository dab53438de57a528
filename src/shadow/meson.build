library_sources += files(
  'clearance.c',
  'lamp_sphere.c',
  'page_cache.c',
  'page_drawer.c',
  'receiver_bounds.c',
  'shadow_light.c',
  'shadows.c',
)
