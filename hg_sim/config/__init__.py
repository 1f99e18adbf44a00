"""Wings, weather, sites and scenarios: validated once here, and trusted everywhere else."""
