"""How many parameters can one SQLite statement bind? It depends on how SQLite was built.

python examples/sqlite_limit.py
"""

import sqlite3

import eggsect

database = sqlite3.connect(":memory:", cached_statements=0)


def bind(count):
    database.execute(f"select 1 in ({','.join('?' * count)})", [0] * count)


result = eggsect.find(bind, eggsect.Steps(1), fails_on=sqlite3.OperationalError)
print(f"{result.status}: {result.last_pass} parameters, after {result.trials} trials")
