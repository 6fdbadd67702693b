# Three ways to keep killers: the thesis's weights, the textbook's last two, and Novantara's one shared store.
name: killer-schemes
seed: 1

entrants:
  - algorithm: alphabeta
    depth: [2, 3, 4, 5]
    killer: [off, weighted, recent, shared]

positions:
  file: middlegames.epd
