# Metal and roughness under the sky, the sun and each kind of lamp.
camera: {position: [0, 2.5, 6], look_at: [0, 0.6, 0], fov: 40}
lights:
  sun: {direction: [0.5, 0.6, 0.5], color: "#ffe0c0", intensity: 0.6, shadows: false}
  lamps:
    - {position: [-3, 1, 2], color: "#ff4020", intensity: 2, range: 5}
    - {type: spot, position: [2, 4, 1.5], direction: [0, -1, 0], color: "#40ff60", intensity: 9, inner_angle: 8, outer_angle: 18}
    - {type: directional, direction: [1, -0.3, 0.2], color: "#4060ff", intensity: 0.5}
objects:
  - {shape: plane, scale: 12, color: "#707070"}
  - {shape: sphere, segments: 24, position: [-2.4, 0.75, 0], scale: 1.5, color: "#e0b050", metallic: 1, roughness: 0.3}
  - {shape: sphere, segments: 24, position: [-0.8, 0.75, 0], scale: 1.5, color: "#c0c0c0", metallic: 1, roughness: 0.7}
  - {shape: sphere, segments: 24, position: [0.8, 0.75, 0], scale: [1.5, 1, 1.5], color: "#2040a0", roughness: 0.35}
  - {shape: cone, segments: 24, position: [2.4, 0.75, 0], scale: 1.5, color: "#803030", emissive: "#303060"}
