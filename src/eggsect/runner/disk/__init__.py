"""What a search keeps on disk: its state folder and its journal."""
