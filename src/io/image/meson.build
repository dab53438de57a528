io_sources += files(
  'bitmap_read.c',
  'codecs.c',
  'compare.c',
  'exif.c',
  'exr.c',
  'exr_channels.c',
  'exr_read.c',
  'exr_write.c',
  'hdr_read.c',
  'hdr_write.c',
  'jpeg.c',
  'npy.c',
  'pfm.c',
  'photo.c',
  'plate.c',
  'png_read.c',
  'png_write.c',
  'primaries.c',
  'raster.c',
  'read.c',
  'vary.c',
  'webp_read.c',
  'write.c',
)

if features['exr']
  io_sources += files('exr_library.cpp')
endif
