test_sources += files(
  'compare_test.c',
  'exif_test.c',
  'exr_test.c',
  'file_test.c',
  'float_image_test.c',
  'image_file_test.c',
  'npy_test.c',
  'plate_test.c',
  'png_test.c',
  'vary_test.c',
)
