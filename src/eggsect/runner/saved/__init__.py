"""A search that is kept in a state folder."""
