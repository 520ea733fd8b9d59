"""The policy by which a proposed last pass earns its name."""
