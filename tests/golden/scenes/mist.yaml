# Distance and height fog under a photographed sky, with a volume that moves them.
image: {exposure: 0.5, tonemap: neutral}
camera: {position: [0, 4, 10], look_at: [0, 3, 0]}
sky: {image: panorama.png, rotation: 40, intensity: 0.9}
lights: {sun: {shadows: false}}
fog:
  distance: {start: 5, end: 60, curve: smooth, metric: radial, dissolve: 0.3}
  height: {min: 0, max: 1, color: "#e0d0ff", opacity: 0.7}
volumes:
  - {sphere: {center: [0, 4, 14], radius: 2}, blend_distance: 4, fog: {height: {max: 4}}}
objects:
  - {shape: plane, scale: 200, color: "#305020"}
  - {shape: box, position: [-4, 3, 0], scale: [2, 6, 2], color: "#802010"}
  - {shape: box, position: [2, 5, -15], scale: [4, 10, 4], color: "#202020"}
  - {shape: box, position: [20, 10, -36], scale: [12, 20, 8], color: "#202020"}
