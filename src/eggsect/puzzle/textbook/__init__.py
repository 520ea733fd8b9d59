"""The textbook methods, and the working that they show."""
