"""A bag, published again. The arguments are the options of `hgsim replay`."""

from launch import LaunchDescription

from hg_sim.nodes import launching


def generate_launch_description() -> LaunchDescription:
    return launching.replay()
