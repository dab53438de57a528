# Wooded ridges at dawn. The air thins with height, so each ridge is palest at its foot.
camera: {position: [0, 560, 4300], look_at: [0, 290, 0], fov: 24}
lights:
  sun: {direction: [-0.2, 0.085, -1], color: "#ffd9a0", intensity: 2}
sky:
  zenith: "#4a86b8"
  horizon: "#bcd2dc"
  ground: "#a4c4d8"
  horizon_width: 8
  glow: [0.98, 0.88, 0.7]
  glow_width: 10
  sun_size: 0.7
fog:
  atmosphere:
    density: 0.005
    base: 150
    falloff: 0.018
    second: {density: 0.00008, falloff: 0.001}
    extinction: [0.75, 1, 1.4] # blue scatters most
    sun_glow: {intensity: 0.2, exponent: 40}
    sky: 0.5

objects:
  - terrain: {size: [6000, 10000], height: 560, resolution: 700, feature_size: 800, erosion: 0.4, rock_slope: 80, snow_line: 2}
    scatter:
      - count: 30000
        x: [-900, 900]
        z: [1800, 4100]
        height: [200, 560]
        slope: [0, 65]
        scale: [0.6, 1.3]
        color_variation: 0.5
        object: {shape: conifer, segments: 4, color: "#3c6448", roughness: 1, scale: [11, 20, 11], position: [0, 7, 0]}
