"""The simulation as ROS messages and back, with no rclpy, for nodes and bags alike."""
