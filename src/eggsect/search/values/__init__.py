"""The values that a search tries, safest first, and how they are read and written."""
