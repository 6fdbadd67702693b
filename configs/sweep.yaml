# What is a knight worth, and does the answer depend on the depth?
name: sweep
seed: 1

entrants:
  - &search
    name: standard           # a gauntlet's first entrant, and so the zero of the Elo
    depth: 3
    quiescence: on
    captures: mvv_lva
    killer: recent
  - <<: *search
    name: try
    depth: [2, 3]            # a line in the plot for each
    evaluation: {base: standard}
    sweep:
      evaluation.pieces.knight: [100, 200, 300, 400, 500]

matches:
  pairing: gauntlet
  games: 60                  # per pairing
