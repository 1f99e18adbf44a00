"""A pilot who has only a bar, senses and eyes: the wing's own motion, and the ground's shape."""
