# The first round of games for `tuned`: quick ones with `standard`. See docs/findings/strength.md.
name: tuning-1
seed: 1

entrants:
  - &player
    name: one
    repetition: second       # the rule that the shipped fit was made under
    evaluation: standard
    nodes: 3000
    algorithm: pvs
    table: on
    table_mb: 1
    captures: mvv_lva
    killer: recent
    quiescence: on
  - {<<: *player, name: two, nodes: 4000}   # equal players would play each opening's game twice

matches:
  games: 3000
  adjudication:
    draw: {after_ply: 80, plies: 16, score: 10}
    resign: {plies: 6, score: 900}
