# Shadows near and far, of solid and masked things.
camera: {position: [0, 5, 8], look_at: [0, 0, -1], fov: 45}
lights: {sun: {direction: [-0.6, 0.7, -0.2]}, ambient: 0.2}
objects:
  - {shape: plane, scale: 80, color: "#c0c0b0"}
  - {shape: box, position: [-3, 1, 1], rotation: [0, 30, 0], scale: [1, 2, 2], color: "#b05030"}
  - {shape: sphere, segments: 24, position: [1, 1.5, -1], scale: 2, color: "#3060b0"}
  - {shape: cylinder, segments: 12, position: [-6, 3, -10], scale: [2, 6, 2]}
  - {shape: plane, position: [1, 1.2, 3], scale: 2, texture: disc.png}
