"""What carries a board into the compiled core, and its answer out. Importing a module here loads the compiler."""
