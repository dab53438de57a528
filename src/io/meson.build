io_sources += files(
  'file.c',
  'file_write.c',
  'parallel.c',
)

foreach folder : ['image', 'model', 'document']
  subdir(folder)
endforeach
