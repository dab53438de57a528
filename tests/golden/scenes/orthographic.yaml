# Parallel rays, with fog that mixes encoded values.
shading: unlit
camera: {position: [6, 6, 6], look_at: [0, 0.5, 0], ortho_height: 5, near: 8.6}
sky: {color: "#202838"}
fog:
  blend: encoded
  order: distance_first
  distance: {start: 8, curve: exp2, density: 0.2, color: "#ffe0a0"}
  height: {min: -0.5, max: 1, color: "#4080ff"}
objects:
  - {shape: plane, scale: 6, color: "#104010"}
  - {shape: cylinder, segments: 12, position: [-1.5, 1, 1], scale: [1, 2, 1], color: "#c02020"}
  - {shape: box, position: [1, 0.75, -1.5], scale: 1.5, texture: tiles.png}
