sky: {color: "#8899aa"}
fog:
  order: distance_first
  blend: encoded
  sky_distance: 500
  distance: {start: 6, end: 80, color: sky, cubemap_size: 4, blur: 9, metric: radial, curve: exp2, density: 0.1, dissolve: 0.2}
  height: {min: -8, max: 12, color: [0.72, 0.68, 0.74], opacity: 0.5, sky: 0}
  atmosphere: {visibility: 150, base: 1, falloff: 0.1, second: {density: 0.1}, extinction: [1, 2, 3], sun_glow: {exponent: 4}}
volumes:
  - {box: {center: [0, 0, 0], size: [40, 10, 40]}, priority: 1, weight: 0.5, blend_distance: 4, fog: {height: {max: 10}}}
  - {sphere: {radius: 3}, fog: {distance: {start: 90}}}
