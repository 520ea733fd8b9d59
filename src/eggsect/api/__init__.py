"""The public classes and functions that join the other layers: a search, a store, a picture."""
