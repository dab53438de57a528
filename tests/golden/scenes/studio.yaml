# The studio's light, backdrop, floor and framing.
studio: {}
objects:
  - group:
      - {shape: box, position: [0, 0.3, 0], scale: [2, 0.6, 1.2], color: "#b04028", roughness: 0.3}
      - {shape: sphere, segments: 24, position: [0.3, 1.1, 0], metallic: 1, roughness: 0.2}
