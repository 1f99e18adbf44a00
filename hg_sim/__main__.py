"""`python -m hg_sim` is `hgsim`."""

from hg_sim.cli import main

main()
