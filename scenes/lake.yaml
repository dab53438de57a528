# Mist on a lake at sunrise. The water mirrors the trees, and the mist in front of them.
image: {tonemap: aces, exposure: -0.5, bloom: {}}
camera: {position: [0, 2.2, 150], look_at: [0, 9, 0], fov: 36}
lights:
  sun: {direction: [0.24, 0.135, -1], color: "#ffc080", intensity: 4}
sky: {zenith: "#4470a4", horizon: "#d0bcb8", ground: "#607080", horizon_width: 9, glow: [1.15, 0.9, 0.6], glow_width: 12, sun_size: 0.8}
fog:
  atmosphere:
    density: 0.008
    falloff: 0.22
    second: {density: 0.0004, falloff: 0.008}
    scattering: {sun: 0.2, anisotropy: 0.55}
    noise: {amount: 0.9, size: 22, wind: [1, 0, 0]}

objects:
  - {shape: plane, scale: 6000, color: "#0c1818", roughness: 0.03, reflect: true, waves: {height: 0.006, length: 2.5}}
  - position: [48, -0.6, 20]
    terrain: &island {size: [130, 50], height: 4, resolution: 96, feature_size: 40, ridges: 0, border: 20, snow_line: 2,
                      colors: {low: "#403c28", high: "#485028"}}
    scatter:
      - &trees {count: 60, height: [0.9, 4], scale: [0.5, 1.3], color_variation: 0.3,
                object: &tree {shape: spruce, segments: 7, scale: [7, 19, 7], position: [0, 9.2, 0]}}
      - {count: 60, seed: 2, height: [0.3, 0.9], scale: [0.4, 1.3], object: {shape: rock, segments: 8, scale: [2.5, 1.3, 2]}}
  - position: [-110, -1, -150]
    terrain: {<<: *island, seed: 2, size: [300, 120], height: 16, border: 50}
    scatter: [{<<: *trees, count: 500, height: [1.2, 16], object: {<<: *tree, segments: 4}}]
  - position: [0, -3, -1300]
    terrain: {seed: 5, size: [4000, 1600], height: 170, resolution: 300, feature_size: 700, border: 500, rock_slope: 60, snow_line: 2}
    scatter:
      - {count: 20000, x: [-1000, 1000], z: [0, 800], height: [4, 220], slope: [0, 55],
         object: {shape: conifer, segments: 3, color: "#38543c", roughness: 1, scale: [9, 19, 9], position: [0, 8, 0]}}
  - position: [-5.5, -0.25, 137]
    terrain: {size: [9, 6], height: 0.2, resolution: 8}
    scatter:
      - {count: 60, clumping: 0.6, clump_size: 2, scale: [0.5, 1.2], object: {shape: grass, segments: 20, scale: [0.9, 1.7, 0.9], position: [0, 0.8, 0]}}
