# What is more data worth? Each network has 128 units, and learnt from so many quiet positions.
# docs/findings/networks.md has the commands that train them.
seed: 12

entrants:
  - &player {name: tuned, preset: modern, nodes: 1000, table_mb: 1}
  - {<<: *player, name: 250k, evaluation: {network: data-250000.npz}}
  - {<<: *player, name: 500k, evaluation: {network: data-500000.npz}}
  - {<<: *player, name: 1M, evaluation: {network: data-1000000.npz}}
  - {<<: *player, name: 2M, evaluation: {network: data-2000000.npz}}
  - {<<: *player, name: 4M, evaluation: {network: data-4000000.npz}}
  - {<<: *player, name: all, evaluation: {network: network-2.npz}}

matches:
  pairing: gauntlet
  games: 1000                # per pairing
  adjudication:
    draw: {after_ply: 70, plies: 10, score: 10}
    resign: {plies: 6, score: 600}
