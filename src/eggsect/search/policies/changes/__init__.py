"""Finding where a noisy number changes.

A model of the noise suggests where a change is, but only a won bet (`wagers`) can name a value, and
a bet is fair even if the model is wrong. `noise` and `model` say which steps the runs suggest, and
`places` where those may lie. `evidence` gathers that, and `inquiry` chooses what to run.
"""
