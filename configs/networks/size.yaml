# What are more hidden units worth, and what do they cost? All the networks learnt from the same games.
# docs/findings/networks.md has the commands that train them.
seed: 13

entrants:
  - &player {name: tuned, preset: modern, nodes: 1000, table_mb: 1}
  - {<<: *player, name: 16 units, evaluation: {network: size-16.npz}}
  - {<<: *player, name: 32 units, evaluation: {network: size-32.npz}}
  - {<<: *player, name: 64 units, evaluation: {network: size-64.npz}}
  - {<<: *player, name: 128 units, evaluation: {network: network-2.npz}}
  - {<<: *player, name: 256 units, evaluation: {network: size-256.npz}}

matches:
  pairing: gauntlet
  games: 1000                # per pairing
  adjudication:
    draw: {after_ply: 70, plies: 10, score: 10}
    resign: {plies: 6, score: 600}
