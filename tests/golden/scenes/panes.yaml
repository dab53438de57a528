# Blended surfaces that cross each other and a solid, each with the fog of its own depth.
camera: {position: [1, 2, 6], look_at: [0, 1, 0], fov: 40}
lights: {sun: {shadows: false}}
fog: {distance: {start: 4, end: 12, color: "#d0c0e0"}}
objects:
  - {shape: box, position: [0, 1, 0], rotation: [20, 30, 10], color: "#e0d040"}
  - {shape: plane, position: [-0.5, 1, 0], rotation: [90, 40, 0], scale: [5, 1, 2], color: "#ff202080", double_sided: true}
  - {shape: plane, position: [0.5, 1.3, 0], rotation: [90, -40, 0], scale: [5, 1, 2], color: "#2040ffb0", double_sided: true}
  - {shape: sphere, segments: 16, position: [1.5, 0.6, 1.5], scale: 1.4, color: "#20ff6050"}
