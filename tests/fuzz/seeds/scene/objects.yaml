sky: {color: "#000"}
shading: lambert
camera: {turntable: 2, elevation: 20, zoom: 1.5, orthographic: true}
objects:
  - &post {shape: cone, segments: 5, scale: [1, 6, 1], rotation: [0, 45, 0], color: "#a6422380", metallic: 1}
  - {<<: *post, position: [2, 0, 0], emissive: [1, 0, 0], double_sided: yes, alpha_mode: mask}
  - terrain: {size: [40, 20], height: 5, resolution: 4, seed: 3, valley_depth: 0.5, colors: {low: "#080"}}
    scatter:
      - {count: 5, slope: [0, 90], x: [-9, 9], clumping: 0.5, align: 1, color_variation: 0.4, object: {group: [*post]}}
