"""The simulator with its hardware: rig:=my_rig.yaml, and the options of `hgsim fly`."""

from launch import LaunchDescription

from hg_sim.nodes import launching


def generate_launch_description() -> LaunchDescription:
    return launching.simulator_and_bridge()
