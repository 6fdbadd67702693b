# The second round of games for `tuned`: a modern search with the first round's fit. See docs/findings/strength.md.
name: tuning-2
seed: 2

entrants:
  - &player
    name: one
    repetition: second       # the rule that the shipped fit was made under
    evaluation: {file: first-fit.yml}
    nodes: 2000
    algorithm: pvs
    table: deep
    table_mb: 1
    keep: game
    captures: see
    killer: quiet
    quiets: continuation
    quiescence: full
    draws: tree
    null_move: on
    lmr: on
    futility: on
    reverse_futility: on
    late_move_pruning: on
    see_pruning: on
    check_extension: on
  - {<<: *player, name: two, nodes: 2400}   # equal players would play each opening's game twice

matches:
  games: 6000
  adjudication:
    draw: {after_ply: 80, plies: 16, score: 10}
    resign: {plies: 6, score: 900}
