# The techniques that show no gain in `modern`, tried again with four times the nodes.
name: modern-long
# The manual's figures are from games under `repetition: second`.
seed: 2

entrants:
  - &modern {preset: modern, nodes: 20000, table_mb: 1, repetition: second}
  - {<<: *modern, null_move: off}
  - {<<: *modern, late_move_pruning: off}
  - {<<: *modern, futility: off}

matches:
  pairing: gauntlet
  games: 500                 # per pairing
  adjudication:
    draw: {after_ply: 80, plies: 16, score: 10}
    resign: {plies: 6, score: 700}
