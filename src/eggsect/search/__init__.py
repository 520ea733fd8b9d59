"""The search for a boundary among values, as a pure state machine: no I/O and no clock."""
