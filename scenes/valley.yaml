# A wooded valley at sunset. Mist lies on its floor, the haze takes its colour from the sky, and the peaks cast
# shafts through air that drifts.
camera: {position: [-20, 150, 1400], look_at: [0, 125, 0], fov: 34}
lights:
  sun: {direction: [0.287, 0.111, -1], color: "#ffb070", intensity: 7}
sky:
  zenith: "#2a5fae"
  horizon: "#eeb2b0"
  ground: "#5a78a8"
  horizon_width: 10
  glow: [1.08, 0.82, 0.55]
  glow_width: 12
  sun_size: 1
fog:
  distance: {start: 600, curve: exp, density: 0.00016}
  height: {min: 8, max: 56, color: "#c6bfda", opacity: 0.92}
  atmosphere:
    density: 0.0006
    base: 60
    falloff: 0.013
    color: "#807aac"
    scattering: {sun: 0.21, anisotropy: 0.5}
    bodies:
      - {box: {center: [0, 75, 600], size: [1100, 50, 800]}, density: 0.005, edge: 10,
         noise: {amount: 1, size: 70, wind: [12, 0, 0]}}

objects:
  - terrain:
      seed: 11
      size: [2400, 3600]
      height: 400
      resolution: 480
      feature_size: 650
      roughness: 0.7
      erosion: 0.7
      valley_depth: 0.9
      valley_width: 1400
      rock_slope: 52
      snow_line: 2
      colors: {rock: "#6a6a60"}
    # Three bands of forest, with simpler trees in the farther ones.
    scatter:
      - &forest
        count: 1900
        x: [-380, 300]
        z: [880, 1220]
        height: [12, 300]
        slope: [0, 56]
        scale: [0.5, 1.3]
        clumping: 0.3
        clump_size: 120
        color_variation: 0.6
        object: &tree
          {shape: conifer, segments: 8, color: "#588a52", roughness: 1, scale: [11, 21, 11], position: [0, 8, 0]}
      - {<<: *forest, count: 6500, x: [-650, 650], z: [300, 880], object: {<<: *tree, segments: 5}}
      - {<<: *forest, count: 24000, x: [-1200, 1200], z: [-1300, 300], object: {<<: *tree, segments: 3}}

  # The high range behind it.
  - position: [120, -70, -4600]
    terrain:
      seed: 12
      size: [12000, 8000]
      height: 1250
      resolution: 460
      feature_size: 1700
      roughness: 0.9
      erosion: 0.8
      valley_depth: 0.6
      valley_width: 3000
      border: 1500
      snow_line: 0.45
