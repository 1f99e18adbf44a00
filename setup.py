"""The metadata is here and not in pyproject.toml, since colcon reads it from this file."""

import logging
import re
from pathlib import Path

from setuptools import Distribution, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

HAS_ROS_WHEELS = 'sys_platform == "linux" and platform_machine == "x86_64"'

PER_TICK_MODULES = (
    "hg_common/control.py",
    "hg_common/phase.py",
    "hg_common/plane.py",
    "hg_common/rotations.py",
    "hg_common/scalars.py",
    "hg_common/standard_atmosphere.py",
    "hg_common/units.py",
    "hg_sim/world/air/*.py",
    "hg_sim/config/polar.py",
    "hg_sim/envs/senses.py",
    "hg_sim/envs/stepping.py",
    "hg_sim/flight/**/*.py",
    "hg_sim/pilot/autopilot/*.py",
    "hg_sim/pilot/variometer.py",
    "hg_sim/sim/simulation.py",
    "hg_sim/world/obstacles/*.py",
    "hg_sim/world/terrain/cover.py",
    "hg_sim/world/terrain/grid.py",
)
NOT_PER_TICK = {"__init__.py", "card.py", "flow_cache.py", "flow_solver.py", "lift_map.py"}
COMPILER_FLAGS = (
    "-ffp-contract=off",  # a fused multiply-add rounds once where Python rounds twice
    "-fno-math-errno",  # which makes a square root one instruction
    "-fvisibility=hidden",  # which lets one compiled function be inlined in another
)


def source_text(name: str) -> str:
    """`colcon build --symlink-install` runs a link to this file, in a folder that has no other."""
    return Path(__file__).resolve().with_name(name).read_text(encoding="utf-8")


def files(*patterns: str) -> list[str]:
    return sorted(str(path) for pattern in patterns for path in Path().glob(pattern))


class CompileWherePossible(build_ext):
    """With no compiler or no mypyc, the same source runs as it is."""

    def run(self) -> None:
        if self.inplace:  # an editable install, where a stale library would hide an edit
            return
        self._remove_libraries()
        try:
            self._compile()
        except (ImportError, BaseError, CCompilerError) as error:
            self.announce(f"hg_sim will run uncompiled: {error}", logging.WARNING)
            self._remove_libraries()

    def _remove_libraries(self) -> None:
        for library in Path(self.build_lib).rglob("*.so"):
            library.unlink()

    def _compile(self) -> None:
        from mypyc.build import mypycify

        sources = [path for path in files(*PER_TICK_MODULES) if Path(path).name not in NOT_PER_TICK]
        options = [
            "--config-file=",
            f"--cache-dir={self.build_temp}/mypy",
            "--no-site-packages",
            "--ignore-missing-imports",
            "--follow-imports=silent",
        ]
        self.distribution.ext_modules = mypycify(
            [*options, *sources],
            opt_level="3",
            debug_level="0",
            group_name="hg_sim.per_tick",
            target_dir=self.build_temp,
        )
        for extension in self.distribution.ext_modules:
            extension.extra_compile_args = [*extension.extra_compile_args, *COMPILER_FLAGS]
        compiling = build_ext(self.distribution)
        compiling.parallel = True
        compiling.ensure_finalized()
        compiling.run()


class MayBeCompiled(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    name="hg_sim",
    version="0.2.0",
    description="A hang glider simulator with real hardware in the loop, as ROS 2 nodes",
    long_description=source_text("README.md"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["hg_*"]),
    package_data={
        "": ["py.typed", "*.css", "*.csv", "*.html", "*.tif", "*.xml"],
        "hg_sim": ["configs/*/*", "cockpit/web/*.*", "cockpit/web/*/*"],
    },
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/hg_sim"]),
        ("share/hg_sim", ["package.xml"]),
        ("share/hg_sim/launch", files("launch/*.launch.py")),
        ("lib/hg_sim", files("libexec/*")),
    ],
    entry_points={"console_scripts": ["hgsim = hg_sim.cli:main"]},
    install_requires=[
        *re.findall(r"(?m)^[^#\s]+", source_text("requirements.txt")),
        f"ros-rclpy[fastrtps]==9.1.2; {HAS_ROS_WHEELS}",
        f"ros-common-interfaces; {HAS_ROS_WHEELS}",
    ],
    extras_require={
        "test": [
            "aerofiles",
            "gymnasium>=1.1",
            "hypothesis",
            "libigc",
            "python-dateutil",
            "playwright",
            "psutil",
            "pynmea2",
            "pytest",
            "pytest-xdist",
            "websockets",
            "yourdfpy",
        ],
        "gym": ["gymnasium>=1.1"],
        "cluster": ["dask[distributed]>=2024.1"],
        "bench": ["jsbsim"],
        "lint": ["import-linter", "mypy", "ruff", "types-pyserial", "types-PyYAML", "uv"],
    },
    distclass=MayBeCompiled,
    cmdclass={"build_ext": CompileWherePossible},
    zip_safe=False,
)
