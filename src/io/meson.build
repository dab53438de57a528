io_sources = files(
  'file.c',
)
