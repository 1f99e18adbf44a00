"""What can be learnt from a recording, with no ROS."""
