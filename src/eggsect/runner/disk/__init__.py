"""What a search keeps on disk: its state folder, its journal, and where its trials run."""
