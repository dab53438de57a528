# A wooded valley at sunset, with mist on its floor and haze that takes the colour of the sky.
camera: {position: [0, 170, 1400], look_at: [0, 150, 0], fov: 35}
lights:
  sun: {direction: [0.36, 0.15, -1], color: "#ffb877", intensity: 5}
sky:
  zenith: "#35599c"
  horizon: "#d9a8ac"
  ground: "#5a6088"
  horizon_width: 11
  glow: [1.08, 0.8, 0.5]
  glow_width: 16
  sun_size: 1.1
fog:
  distance: {start: 250, curve: exp, density: 0.00022}
  height: {min: 8, max: 55, color: "#b4aecb", opacity: 0.9}
objects:
  - terrain: {seed: 2, size: [2600, 3600], height: 430, resolution: 560, feature_size: 650, valley_depth: 0.9, valley_width: 1500, snow_line: 2, rock_slope: 46}
    scatter:
      - {count: 48000, height: [0, 260], slope: [0, 45], clumping: 0.5, clump_size: 150, color_variation: 0.5, scale: [0.6, 1.3], object: {shape: conifer, segments: 3, roughness: 1, color: "#4f7a48", scale: [10, 22, 10], position: [0, 9, 0]}}
  - position: [0, -120, -5000]
    terrain: {seed: 3, size: [14000, 7000], height: 1300, resolution: 400, feature_size: 1900, valley_depth: 0.5, valley_width: 3000, snow_line: 0.5}
