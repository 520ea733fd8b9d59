"""The policy for flaky trials. Only a search with a confidence loads it, and NumPy."""
