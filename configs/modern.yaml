# What is each technique of `preset: modern` worth? Each entrant after the first differs from it in one option.
name: modern
# The manual's figures are from games under `repetition: second`.
seed: 1

entrants:
  - &modern {preset: modern, nodes: 5000, table_mb: 1, repetition: second}
  - {<<: *modern, lmr: off}
  - {<<: *modern, null_move: off}
  - {<<: *modern, reverse_futility: off}
  - {<<: *modern, late_move_pruning: off}
  - {<<: *modern, futility: off}
  - {<<: *modern, see_pruning: off}
  - {<<: *modern, aspiration: off}
  - {<<: *modern, table: off}
  - {<<: *modern, keep: move}
  - {<<: *modern, captures: mvv_lva}
  - {<<: *modern, quiets: off}
  - {<<: *modern, quiescence: off}
  - {<<: *modern, draws: root}
  - {<<: *modern, evaluation: standard}
  # These are not in the preset, so they are added to it.
  - {<<: *modern, algorithm: pvs}
  - {<<: *modern, check_extension: on}
  - {<<: *modern, quiescence: full}
  - {<<: *modern, killer: quiet}
  - {<<: *modern, countermove: on}
  - {<<: *modern, iir: on}

matches:
  pairing: gauntlet
  games: 600                 # per pairing
  adjudication:
    draw: {after_ply: 80, plies: 16, score: 10}
    resign: {plies: 6, score: 700}
