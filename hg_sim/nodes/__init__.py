"""The ROS nodes, a file for each, and the plan of which to start."""
