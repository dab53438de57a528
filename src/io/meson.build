io_sources = files(
  'file.c',
)

io_dependencies = [
]
