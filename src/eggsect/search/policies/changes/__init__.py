"""Finding where a noisy number changes.

A model proposes, and a bet that assumes nothing about the noise decides. `noise` and `model` say
which steps the runs suggest, and `places` where those may lie. `evidence` gathers that, `inquiry`
chooses what to run, and `wagers` alone can name a value.
"""
