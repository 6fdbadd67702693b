# What is the network worth when both sides get the same time? Run it on an idle machine. See docs/findings/networks.md.
seed: 15

entrants:
  - &player {name: tuned, preset: modern, time_ms: 5, table_mb: 2}
  - {<<: *player, name: neural, evaluation: neural}

matches:
  games: 800
  adjudication:
    draw: {after_ply: 70, plies: 10, score: 10}
    resign: {plies: 6, score: 600}
