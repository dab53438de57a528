# A hall lit through high windows. Dust shows the sun's way to the floor.
image: {tonemap: aces, exposure: 0.3, bloom: {}}
camera: {position: [-5, 1.7, 17], look_at: [9, 6.6, -8], fov: 56}
lights:
  sun: {direction: [1, 1.15, 0.12], color: "#ffe0b0", intensity: 14, angle: 0.53}
  ambient: [0.06, 0.07, 0.095]
  occlusion: {radius: 2.5}
  lamps: # the light that the sunlit floor sends back
    - &bounce {type: spot, position: [0, 0.02, 7], direction: [0, 1, 0], inner_angle: 70, outer_angle: 90, color: "#ffc890", intensity: 11}
    - {<<: *bounce, position: [0, 0.02, -3]}
    - {<<: *bounce, position: [0, 0.02, -13]}
sky: {color: [1.5, 1.55, 1.6]}
fog:
  atmosphere:
    density: 0.011
    color: "#2a2c34"
    sky: 0
    scattering: {anisotropy: 0.35, lamps: 0}
    noise: {amount: 0.6, size: 4, wind: [0, 0.05, 0.1]}

objects:
  - {shape: plane, scale: [18, 1, 52], color: "#8a8072", roughness: 0.22, reflect: true}
  - color: "#c8bca4"
    group:
      - {shape: box, position: [0, 15.5, 0], scale: [19, 1, 52]}
      - {shape: box, position: [0, 7.5, -23], scale: [19, 15, 1]}
      - {shape: box, position: [0, 7.5, 23], scale: [19, 15, 1]}
      - {shape: box, position: [-8.5, 7.5, 0], scale: [1, 15, 46]}
      - {shape: box, position: [8.5, 3.5, 0], scale: [0.4, 7, 46]}
      - {shape: box, position: [8.5, 14, 0], scale: [0.4, 2, 46]}
      - {shape: box, position: [0, 0.15, -20], scale: [9, 0.3, 6]}
      - {shape: box, position: [0, 0.45, -20.5], scale: [8, 0.3, 5]}
      - {shape: box, position: [0, 3.6, -22.4], scale: [4.6, 6, 0.6]}
      - {shape: box, position: [0, 3.2, -22.3], scale: [3.4, 5.2, 0.6], color: "#4a2c1c", roughness: 0.5}
      - &bay
        position: [0, 0, -21]
        group:
          - {shape: box, position: [8.5, 10, 0], scale: [0.4, 6, 3.8]}
          - {shape: box, position: [8.5, 10, 3], scale: [0.12, 6, 0.22], color: "#333"}
          - {shape: box, position: [8.5, 9, 3], scale: [0.12, 0.2, 2.2], color: "#333"}
          - {shape: box, position: [8.5, 11, 3], scale: [0.12, 0.2, 2.2], color: "#333"}
          - {shape: box, position: [0, 14.5, 0], scale: [17, 1, 1]}
          - &column
            position: [6.6, 0, 0]
            group:
              - {shape: box, position: [0, 0.3, 0], scale: [1.7, 0.6, 1.7]}
              - {shape: cylinder, position: [0, 0.75, 0], scale: [1.45, 0.3, 1.45]}
              - {shape: cylinder, position: [0, 7, 0], scale: [1.1, 14, 1.1]}
              - {shape: cylinder, position: [0, 13.3, 0], scale: [1.4, 0.4, 1.4]}
              - {shape: box, position: [0, 13.75, 0], scale: [1.7, 0.5, 1.7]}
          - {<<: *column, position: [-6.6, 0, 0]}
      - {<<: *bay, position: [0, 0, -15]}
      - {<<: *bay, position: [0, 0, -9]}
      - {<<: *bay, position: [0, 0, -3]}
      - {<<: *bay, position: [0, 0, 3]}
      - {<<: *bay, position: [0, 0, 9]}
      - {<<: *bay, position: [0, 0, 15]}
      - {<<: *bay, position: [0, 0, 21]}
