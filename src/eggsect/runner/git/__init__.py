"""All that knows about git."""
