"""Which policy a search's options ask for."""

from typing import Any

from eggsect.inputs.values import Values
from eggsect.search.policies.advised.policy import Advised
from eggsect.search.policies.base import Policy
from eggsect.search.policies.planned.policy import Planned
from eggsect.search.record.ledger import Ledger


def policy_for(ledger: Ledger, values: Values[Any]) -> Policy:
    if ledger.options.find_change:
        from eggsect.search.policies.changes.policy import Changing  # It loads NumPy.

        return Changing(ledger, values)
    if ledger.options.confidence:
        from eggsect.search.policies.confident.policy import Confident  # So does this.

        return Confident(ledger, values)
    plan = Planned(ledger, values)
    return Advised(plan) if ledger.options.has_advice else plan
