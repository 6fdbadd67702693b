# The killer study in miniature. It takes seconds, and is a good file to start your own from.
name: quick
seed: 1

entrants:
  - algorithm: alphabeta
    depth: [2, 3]
    killer: [off, weighted]

matches:
  games: 8

positions:
  from: matches
  sample: 40
