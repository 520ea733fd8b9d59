"""What an isolated trial needs in its own process, and what passes between there and here."""
