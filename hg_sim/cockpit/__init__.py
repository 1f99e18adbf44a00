"""The pages of the pilot and the instructor, and what serves them. None of it imports ROS."""
