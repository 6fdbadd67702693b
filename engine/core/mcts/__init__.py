"""Monte Carlo tree search by UCT (Kocsis and Szepesvári, "Bandit Based Monte-Carlo Planning").

Read `simulate` first. Its four steps are `select`, `expand`, `playout` and `back_up`.
`docs/reference/mcts.md` has the rules.
"""
