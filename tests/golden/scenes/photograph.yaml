# For brume fog, over the pixels of textures.png.
camera: {position: [0, 2, 0], look_at: [0, 2, -1]}
sky: {image: panorama.png}
fog:
  distance: {start: 5, end: 90}
  height: {min: -10, max: 0, color: "#e0d0ff", opacity: 0.5}
  atmosphere: {visibility: 200, falloff: 0.1}
