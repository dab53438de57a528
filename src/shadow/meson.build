library_sources += files(
  'shadow_layout.c',
  'shadows.c',
)
