"""All that a search knows: its options, its events, and what they add up to."""
