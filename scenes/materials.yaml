# Gold and red paint from polished to rough, and three panes of tinted glass.
image: {tonemap: aces, bloom: {}}
camera: {position: [-4.2, 3, 10.5], look_at: [0, 0.78, 0], fov: 21}
lights:
  sun: {direction: [-0.8, 0.5, 0.4], color: "#ffe4c0", intensity: 1.8, angle: 3}
  occlusion: {}
sky: {zenith: "#6880b0", horizon: "#f0dcd0", ground: "#484450", horizon_width: 10, glow: [1.3, 1.1, 0.9]}
fog:
  distance: {start: 11, end: 40, curve: smooth, dissolve: 0.3}

objects:
  - {shape: plane, scale: 200, color: "#70767c", roughness: 0.18, reflect: true}
  - {shape: box, position: [0, 0.45, -1.3], scale: [6.4, 0.9, 1.3], color: "#484c58"}
  - color: "#ffd488"
    metallic: 1
    position: [0, 1.4, -1.3]
    group: &row
      - {shape: sphere, position: [-2.4, 0, 0], roughness: 0.05}
      - {shape: sphere, position: [-1.2, 0, 0], roughness: 0.2}
      - {shape: sphere, position: [0, 0, 0], roughness: 0.32}
      - {shape: sphere, position: [1.2, 0, 0], roughness: 0.45}
      - {shape: sphere, position: [2.4, 0, 0], roughness: 0.65}
  - {color: "#a02018", position: [0, 0.5, 0.2], group: *row}
  # An alpha under 1 blends.
  - position: [0.9, 0, 1.9]
    rotation: [0, -15, 0]
    roughness: 0.05
    group:
      - {shape: box, position: [0, 0.04, 0], scale: [2, 0.08, 0.7], color: "#303238", roughness: 0.4}
      - {shape: box, position: [-0.45, 0.78, -0.2], scale: [0.9, 1.4, 0.03], color: "#0078d060"}
      - {shape: box, position: [0, 0.63, 0], scale: [0.9, 1.1, 0.03], color: "#00986050"}
      - {shape: box, position: [0.45, 0.48, 0.2], scale: [0.9, 0.8, 0.03], color: "#e0980050"}
