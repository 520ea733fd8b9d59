"""A table of limits: an ordinary search for each row, guessed from the rows already done."""
