"""A search for a person or a program to read."""
