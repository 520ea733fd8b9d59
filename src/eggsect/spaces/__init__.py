"""What can be tried, and what an outcome rules out."""
