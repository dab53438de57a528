# The inside of a ball that fog has filled, so the picture is the cubemap.
camera: {position: [0, 0, 0], look_at: [1, 0.6, -1], fov: 110}
lights: {sun: {shadows: false}}
fog: {distance: {end: 1, cubemap: haze.png}}
objects: [{shape: sphere, segments: 8, scale: 100, double_sided: true}]
