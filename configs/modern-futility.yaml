# Futility's gain in `modern` is too near zero to tell. This tests it alone, on more and other games.
name: modern-futility
# The manual's figures are from games under `repetition: second`.
seed: 3

entrants:
  - {preset: modern, nodes: 5000, table_mb: 1, futility: [on, off], repetition: second}

matches:
  games: 2000
  adjudication:
    draw: {after_ply: 80, plies: 16, score: 10}
    resign: {plies: 6, score: 700}
