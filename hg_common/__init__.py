"""What the simulator and the serial bridge both need. Internal to hg_sim."""
