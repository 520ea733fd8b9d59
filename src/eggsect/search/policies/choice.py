"""Which policy a search's options ask for."""

from typing import Any

from eggsect.search.ledger import Ledger
from eggsect.search.policies.advised import Advised
from eggsect.search.policies.base import Policy
from eggsect.search.policies.planned import Planned
from eggsect.search.values.base import Values


def policy_for(ledger: Ledger, values: Values[Any]) -> Policy:
    if ledger.options.confidence:
        from eggsect.search.policies.confident import Confident  # It loads NumPy.

        return Confident(ledger, values)
    if ledger.options.has_advice:
        return Advised(ledger, values)
    return Planned(ledger, values)
