version: 1
fps: 12
image: {size: [64, 48], samples: 1, exposure: 0.5, tonemap: aces, dither: false, transparent: true}
camera: {position: [0, 4, 10], look_at: [0, 2, 0], up: [0, 1, 0], intrinsics: [50, 50, 32, 24], near: 0.3, far: .inf}
sky: {zenith: "#234", horizon: [1, 0.5, 0.2], ground: "#101010", glow: [2, 1, 0], glow_width: 9, sun_size: 3, rotation: 30, intensity: 2}
lights:
  sun: {direction: [0.6, 0.5, -0.5], color: [1, 1, 1], intensity: 1, shadows: true}
  ambient: 0.3
  lamps: [{type: spot, position: [0, 3, 0], direction: [0, -1, 0], range: 9, inner_angle: 5, outer_angle: 30}]
