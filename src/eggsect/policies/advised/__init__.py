"""The plan, steered by a guess or by measurements."""
