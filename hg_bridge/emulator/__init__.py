"""A rig's devices on pseudo-terminals, sound or faulty, for trying it all with no hardware."""
