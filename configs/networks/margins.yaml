# Do the default margins, which were chosen for `tuned`, suit the network? Give this config to `optimize`.
# See docs/findings/networks.md.
seed: 14

entrants:
  - {preset: neural, singular: off, nodes: 5000, table_mb: 1}

optimize:
  games: 6000
  vary:
    reverse_futility_margin: {start: 75, min: 20, max: 160}
    futility_base: {start: 60, min: 0, max: 200}
    futility_margin: {start: 90, min: 20, max: 200}
    delta_margin: {start: 200, min: 0, max: 400}
    see_quiet_margin: {start: 50, min: 0, max: 150}
    see_capture_margin: {start: 90, min: 0, max: 200}
    probcut_margin: {start: 180, min: 50, max: 350}

matches:
  games: 2000
  adjudication:
    draw: {after_ply: 70, plies: 10, score: 10}
    resign: {plies: 6, score: 600}
