# Do the techniques that showed no gain in techniques.yaml gain in longer searches, and do the fitted margins hold there?
# Run it on an idle machine. `effects.py` reads the run. See docs/findings/networks.md.
seed: 16

entrants:
  - &player
    preset: neural
    tc: 1+0.01
    table_mb: 4
    singular: [off, on]
    best_move_time: [off, on]
    capture_history: [off, on]
    check_extension: [off, on]
  - <<: *player              # with the default margins
    reverse_futility_margin: 75
    futility_base: 60
    futility_margin: 90
    delta_margin: 200
    see_quiet_margin: 50
    see_capture_margin: 90
    probcut_margin: 180

matches:
  pairing: random
  games: 160                 # for each of the 32 entrants
  adjudication:
    draw: {after_ply: 70, plies: 10, score: 10}
    resign: {plies: 6, score: 600}
