# What is one more ply worth to a modern search?
name: modern-depth
seed: 1

entrants:
  - {preset: modern, table_mb: 1, depth: [2, 3, 4, 5, 6, 7, 8]}

matches:
  pairing: round_robin
  games: 80                  # per pairing
  adjudication:
    draw: {after_ply: 80, plies: 16, score: 10}
    resign: {plies: 6, score: 700}
