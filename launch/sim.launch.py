"""The simulator and its recorder. The arguments are the options of `hgsim fly`."""

from launch import LaunchDescription

from hg_sim.nodes import launching


def generate_launch_description() -> LaunchDescription:
    return launching.simulator()
