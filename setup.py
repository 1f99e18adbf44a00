"""The metadata is here and not in pyproject.toml, since colcon reads it from this file."""

from pathlib import Path

from setuptools import find_packages, setup

HAS_ROS_WHEELS = 'sys_platform == "linux" and platform_machine == "x86_64"'


def files(pattern: str) -> list[str]:
    return sorted(str(path) for path in Path().glob(pattern))


setup(
    name="hg_sim",
    version="0.1.0",
    description="A hang glider simulator with real hardware in the loop, as ROS 2 nodes",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["hg_*"]),
    package_data={
        "": ["py.typed"],
        "hg_sim": ["configs/*/*", "cockpit/web/*.*", "cockpit/web/*/*"],
        "hg_sim.analysis.report": ["*.css", "*.html"],
    },
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/hg_sim"]),
        ("share/hg_sim", ["package.xml"]),
        ("share/hg_sim/launch", files("launch/*.launch.py")),
        ("lib/hg_sim", files("libexec/*")),
    ],
    entry_points={"console_scripts": ["hgsim = hg_sim.cli:main"]},
    install_requires=[
        "jinja2>=3.1",
        "matplotlib>=3.6",
        "mcap>=1.2",
        "nicegui==4.2.0",  # pinned, since the pilot's page draws with the three.js inside it
        "numpy>=1.26",
        "pydantic>=2.8,<3",
        "pyproj>=3.6",
        "pyserial>=3.5",
        "pyyaml>=6",
        "rasterio>=1.3",
        "rich>=13",
        "rosbags>=0.11",
        "ruamel.yaml>=0.17",
        "typer>=0.15",
        "zstandard>=0.22",
        f"ros-rclpy[fastrtps]==9.1.2; {HAS_ROS_WHEELS}",
        f"ros-common-interfaces; {HAS_ROS_WHEELS}",
    ],
    extras_require={
        "test": [
            "aerofiles",
            "hypothesis",
            "libigc",
            "python-dateutil",
            "playwright",
            "pynmea2",
            "pytest",
            "websockets",
        ],
        "lint": ["import-linter", "mypy", "ruff", "types-pyserial", "types-PyYAML", "uv"],
    },
    zip_safe=False,
)
