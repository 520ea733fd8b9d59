"""The policy that believes every result, and follows the optimal plan."""
