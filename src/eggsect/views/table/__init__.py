"""A table of limits in words, as CSV and as a picture."""
