kernel_sources += files('../simd/lane_orders.c')
