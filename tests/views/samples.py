"""Plans whose trees take different shapes."""

PLANS = [
    "--eggs 2 --floors 36",
    "--eggs 2 --floors 100",
    "--eggs 3 --floors 100",
    "--floors 30 --pass-cost 5",
    "--eggs 3 --floors 1e18",
    "--floors 0",
]
