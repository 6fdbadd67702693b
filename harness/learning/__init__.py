"""Learning from games and labelled positions. `sources` reads them, and `tune` fits an evaluation to them."""
