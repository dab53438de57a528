# Two layers of tinted air with a glow, toward a low sun. One sample, and no dither.
image: {samples: 1, dither: false, tonemap: aces}
camera: {position: [0, 6, 10], look_at: [0, 6, 0]}
lights: {sun: {direction: [0.4, 0.2, -1], color: "#ffc080", shadows: false}}
sky: {glow: "#ffb070", sun_size: 6}
fog:
  atmosphere:
    visibility: 150
    falloff: 0.05
    second: {density: 0.05, base: 1, falloff: 0.8}
    start: 4
    extinction: [0.6, 1, 1.5]
    sun_glow: {intensity: 0.6, exponent: 12}
objects:
  - {shape: plane, scale: 600, color: "#203018"}
  - {shape: cone, segments: 16, position: [-6, 4, -6], scale: [5, 8, 5], color: "#405030"}
  - {shape: cone, segments: 16, position: [-8, 12, -50], scale: [30, 24, 30], color: "#405030"}
