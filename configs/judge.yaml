# What is a ply worth? Stockfish scores every chosen move, and the report plots the loss against the cost.
# It needs Stockfish on the PATH (stockfishchess.org/download, or `apt install stockfish`), or its path under uci.
name: judge
seed: 1

entrants:
  - &plain {name: plain, depth: 1-6, algorithm: pvs, captures: mvv_lva, killer: recent, table: on, deepening: on}
  - {<<: *plain, name: quiescence, quiescence: on}

positions:
  file: middlegames.epd
  judge: {uci: stockfish, depth: 12}
