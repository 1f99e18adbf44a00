"""Bags in the rosbag2 format, written and read with no ROS."""
