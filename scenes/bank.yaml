# A bank of fog rolls over a ridge. It is two frayed bodies that shade themselves and the trees.
image: {tonemap: aces, exposure: -0.2}
camera: {position: [0, 270, 900], look_at: [0, 165, 0], fov: 27}
lights:
  sun: {direction: [-1, 0.36, -0.25], color: "#ffd2a0", intensity: 4}
sky: {zenith: "#2858a8", horizon: "#98b4d8", ground: "#8898b0", horizon_width: 8}
fog:
  atmosphere:
    density: 0.00008
    falloff: 0.003
    scattering: {sun: 1.3, anisotropy: 0.2, shadowing: 0.7, reach: 150}
    bodies:
      - {box: {center: [0, 170, -330], size: [2400, 190, 700]}, density: 0.03, edge: 20,
         noise: {amount: 0.9, size: 110, wind: [0, 0, 6]}}
      - {box: {center: [60, 150, 60], size: [900, 110, 420]}, rotation: [20, 0, 0], density: 0.02, edge: 20,
         noise: {amount: 1, size: 70, wind: [0, -2, 6], seed: 2}}

objects:
  - terrain: {seed: 7, size: [2400, 2000], height: 260, resolution: 400, feature_size: 700, erosion: 0.7, rock_slope: 55, snow_line: 2,
              colors: {low: "#486030", high: "#707840"}}
    scatter:
      - {count: 22000, x: [-650, 650], z: [-200, 760], slope: [0, 50], scale: [0.6, 1.3], clumping: 0.6, clump_size: 150, color_variation: 0.5,
         object: {shape: conifer, segments: 6, color: "#40603c", roughness: 1, scale: [8, 17, 8], position: [0, 7, 0]}}
