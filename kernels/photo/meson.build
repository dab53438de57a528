kernel_sources += files('edges.c')
