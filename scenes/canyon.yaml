# The usual set-up on a phone: no lights, only vertex colour x lightmap x 2, under cubemap fog.
# render-gallery bakes the lightmap from this file, which is all that the sun is for.
shading: unlit
camera: {position: [-40, 165, 1020], look_at: [-15, 80, 0], fov: 26}
lights:
  sun: {direction: [-1, 0.5, -0.35], color: "#ffdcb0", intensity: 2}
sky:
  zenith: "#2c6cb8"
  horizon: "#e0d4d0"
  ground: "#c8a090"
  horizon_width: 6
  glow: [1.05, 0.88, 0.66]
  glow_width: 35
fog:
  distance: {start: 620, end: 1710}

objects:
  - lightmap: {image: canyon-lightmap.jpg, intensity: 2}
    terrain:
      size: 1400
      height: 190
      resolution: 700
      feature_size: 300
      erosion: 0.8
      roughness: 0.4
      ridges: 1
      valley_depth: 0.9
      valley_width: 560
      rock_slope: 32
      snow_line: 2
      colors: {low: "#d8b080", high: "#c88c58", rock: "#b46c4c"}
