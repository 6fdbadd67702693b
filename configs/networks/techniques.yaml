# What is each further technique worth beside a network? Every combination is an entrant, and they are paired at random,
# so about half of all the games bear on each technique. `effects.py` reads the run. See docs/findings/networks.md.
seed: 11

entrants:
  - &player
    preset: modern
    evaluation: {network: network-2.npz}
    nodes: 10000
    table_mb: 2
    singular: [off, on]
    probcut: [off, on]
    correction_history: [off, on]
    capture_history: [off, on]
    check_extension: [off, on]
    prune_checks: [off, on]
  - {<<: *player, algorithm: pvs, prune_principal: [off, on]}

matches:
  pairing: random
  games: 60                  # for each of the 192 entrants
  adjudication:
    draw: {after_ply: 70, plies: 10, score: 10}
    resign: {plies: 6, score: 600}
