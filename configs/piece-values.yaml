# Can games alone find what the pieces are worth? Give this config to `optimize`.
# Every piece starts as if it were worth a pawn and a half. The pawn stays as it is, and sets the scale.
name: piece-values
seed: 1

entrants:
  - {depth: 2, quiescence: on, captures: mvv_lva}

optimize:
  method: spsa               # or genetic
  games: 4000
  vary:
    evaluation.pieces.knight: {start: 150, min: 50, max: 600}
    evaluation.pieces.bishop: {start: 150, min: 50, max: 600}
    evaluation.pieces.rook: {start: 150, min: 50, max: 900}
    evaluation.pieces.queen: {start: 150, min: 50, max: 1500}

matches:
  games: 400                 # of the final match, against the start
  adjudication: {draw: {}}
