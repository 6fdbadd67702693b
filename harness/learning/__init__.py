"""Learning from games and labelled positions. `sources` reads them, for `tune` and for `train`."""
