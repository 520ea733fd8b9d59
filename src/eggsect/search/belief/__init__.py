"""What flaky trials say about the boundary. Only a search with a confidence loads this."""
