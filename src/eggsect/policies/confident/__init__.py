"""The policy for --confidence, flaky results and noise. It needs NumPy, so it is loaded late."""
