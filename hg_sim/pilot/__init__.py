"""Who flies: the choice among sources of control, and inputs that need no person."""
