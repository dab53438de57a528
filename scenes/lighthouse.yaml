# A lighthouse in sea fog. Its beams are two spot lamps, and the noise makes them patchy.
image: {tonemap: aces, exposure: 0.6, bloom: {}}
camera: {position: [30, 3, 100], look_at: [-14, 17, 0], fov: 32}
sky: {zenith: "#060c1c", horizon: "#22344c", ground: "#101a28", glow: "#40567c", glow_width: 14, sun_size: 1}
lights:
  sun: {direction: [-0.8, 0.2, -1], color: "#a4c0ff", intensity: 0.07}
  occlusion: {}
  lamps:
    - &beam {type: spot, position: [0, 27.2, 0], direction: [-1, 0, 0.9], color: "#ffe6b0", intensity: 90000,
             inner_angle: 2, outer_angle: 8, radius: 0.5, shadows: true}
    - {<<: *beam, direction: [1, 0, -0.9]}
    - {position: [0, 27.2, 0], color: "#ffd898", intensity: 120, radius: 0.6, shadows: true}
    - {position: [7, 9, 5.5], color: "#ffa850", intensity: 6, radius: 0.2, shadows: true}
fog:
  atmosphere:
    visibility: 420
    falloff: 0.02
    scattering: {anisotropy: 0.45}
    noise: {amount: 0.85, size: 22, wind: [3, 0, 0]}

objects:
  - {shape: plane, scale: 4000, color: "#081418", roughness: 0.08, reflect: true, waves: {height: 0.16, length: 5}}
  - position: [0, -1.5, 0]
    terrain: {seed: 4, size: [90, 60], height: 7, resolution: 160, feature_size: 18, roughness: 0.9, border: 26, snow_line: 2,
              colors: {low: "#403c38", high: "#485038", rock: "#504c48"}}
    scatter:
      - {count: 140, height: [0.5, 7], slope: [0, 80], align: 1, scale: [0.4, 1.6], object: {shape: rock, scale: [5, 3, 4]}}
  - color: "#e8e4dc"
    group:
      - {shape: cylinder, position: [0, 4, 0], scale: [7, 6, 7], color: "#78746c"}
      - {shape: cylinder, position: [0, 9, 0], scale: [5.4, 6, 5.4]}
      - {shape: cylinder, position: [0, 14, 0], scale: [5, 4.5, 5], color: "#a82820"}
      - {shape: cylinder, position: [0, 18.4, 0], scale: [4.6, 4.5, 4.6]}
      - {shape: cylinder, position: [0, 22.8, 0], scale: [4.2, 4.5, 4.2], color: "#a82820"}
      - {shape: cylinder, position: [0, 25.2, 0], scale: [6, 0.4, 6], color: "#303030"}
      - {shape: cylinder, position: [0, 25.8, 0], scale: [3.4, 0.9, 3.4], color: "#303030"}
      - {shape: cone, position: [0, 29.4, 0], scale: [4.2, 2, 4.2], color: "#303030"}
      - {shape: sphere, position: [0, 27.2, 0], scale: 0.9, emissive: "#ffe6b0", emissive_strength: 80}
      - &bars
        color: "#202020"
        group:
          - {shape: box, position: [1.6, 27.3, 0], scale: [0.12, 2.3, 0.12]}
          - {shape: box, position: [-1.6, 27.3, 0], scale: [0.12, 2.3, 0.12]}
      - {<<: *bars, rotation: [0, 30, 0]}
      - {<<: *bars, rotation: [0, 60, 0]}
      - {<<: *bars, rotation: [0, 90, 0]}
      - {<<: *bars, rotation: [0, 120, 0]}
      - {<<: *bars, rotation: [0, 150, 0]}
      - {shape: box, position: [7, 5.5, 1], scale: [8, 7, 6]}
      - {shape: box, position: [7, 9, 1], rotation: [45, 0, 0], scale: [7.9, 4.2, 4.2], color: "#383c44"}
      - {shape: box, position: [8.8, 7.2, 4], scale: [1, 1.3, 0.1], emissive: "#ffa850", emissive_strength: 4}
