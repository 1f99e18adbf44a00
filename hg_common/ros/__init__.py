"""The only part of hg_common that imports rclpy."""
