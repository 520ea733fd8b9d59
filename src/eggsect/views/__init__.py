"""Text and pictures. Views draw; they decide nothing."""
