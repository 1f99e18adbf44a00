"""Every topic and service of the graph. Names are relative to the simulator's namespace."""

from dataclasses import dataclass

DEFAULT_NAMESPACE = "/hg"


@dataclass(frozen=True)
class Topic:
    name: str
    type_name: str
    latched: int = 0
    """How many of its last messages a subscriber that comes late still gets."""


_DIAGNOSTICS = "diagnostic_msgs/msg/DiagnosticArray"
_JOY = "sensor_msgs/msg/Joy"
_MARKERS = "visualization_msgs/msg/MarkerArray"
_STRING = "std_msgs/msg/String"
_VECTOR = "geometry_msgs/msg/Vector3Stamped"

CONTROL = Topic("control", _JOY)

FLIGHT_ODOM = Topic("flight/odom", "nav_msgs/msg/Odometry")
FLIGHT_CONTROL = Topic("flight/control", _JOY)
FLIGHT_POSE = Topic("flight/pose", "geometry_msgs/msg/PoseStamped")
FLIGHT_IMU = Topic("flight/imu", "sensor_msgs/msg/Imu")
FLIGHT_AIRFLOW = Topic("flight/airflow", _VECTOR)
FLIGHT_BAR_FORCE = Topic("flight/bar_force", "geometry_msgs/msg/WrenchStamped")
FLIGHT_FIX = Topic("flight/fix", "sensor_msgs/msg/NavSatFix")
FLIGHT_JOINTS = Topic("flight/joints", "sensor_msgs/msg/JointState")
FLIGHT_MARKERS = Topic("flight/markers", _MARKERS)
NUMBERS = tuple(
    Topic(f"flight/{name}", "std_msgs/msg/Float64")
    for name in ("airspeed", "vario", "alpha", "sideslip", "load_factor")
)
ROBOT_DESCRIPTION = Topic("robot_description", _STRING, latched=1)
FLIGHT_STATUS = Topic("flight/status", _DIAGNOSTICS)
FLIGHT_PHASE = Topic("flight/phase", _STRING, latched=1)
FLIGHT_EVENTS = Topic("flight/events", _DIAGNOSTICS)
FLIGHT_SETUP = Topic("flight/setup", _STRING, latched=1)
# Internal: the last two minutes of the topics in JOURNALED, ten batches a second, for the recorder.
FLIGHT_JOURNAL = Topic("flight/_journal", "std_msgs/msg/UInt8MultiArray", latched=1200)
# Internal: JSON of parameters that `atmosphere` and `terrain` pass on to `flight_model`.
FLIGHT_PARAMETERS = Topic("flight/_parameters", _STRING, latched=1)

ATMOSPHERE_WEATHER = Topic("atmosphere/weather", _STRING, latched=1)
ATMOSPHERE_WIND = Topic("atmosphere/wind", _VECTOR)
ATMOSPHERE_PRESSURE = Topic("atmosphere/pressure", "sensor_msgs/msg/FluidPressure")
ATMOSPHERE_TEMPERATURE = Topic("atmosphere/temperature", "sensor_msgs/msg/Temperature")
ATMOSPHERE_THERMALS = Topic("atmosphere/thermals", _MARKERS)

TERRAIN_SITE = Topic("terrain/site", _STRING, latched=1)
# Two: the ground being flown over, and one that waits for the next reset.
TERRAIN_GRID = Topic("terrain/grid", "sensor_msgs/msg/Image", latched=2)
TERRAIN_COVER = Topic("terrain/cover", "sensor_msgs/msg/Image", latched=2)
TERRAIN_CLEARANCE = Topic("terrain/clearance", "sensor_msgs/msg/Range")
TERRAIN_NORMAL = Topic("terrain/normal", _VECTOR)
TERRAIN_MARKERS = Topic("terrain/markers", _MARKERS, latched=1)
TERRAIN_POINTS = Topic("terrain/points", "sensor_msgs/msg/PointCloud2", latched=1)

LANDING_RESULT = Topic("landing/result", _DIAGNOSTICS, latched=1)
# Internal: JSON of each attempt's result, for the pages and the terminal.
LANDING_CARDS = Topic("landing/_cards", _STRING, latched=500)

RIG_HEAD = Topic("rig/head", FLIGHT_POSE.type_name)

CLOCK = Topic("/clock", "rosgraph_msgs/msg/Clock")
DIAGNOSTICS = Topic("/diagnostics", _DIAGNOSTICS)
TF = Topic("/tf", "tf2_msgs/msg/TFMessage")

GRIDS = (TERRAIN_GRID, TERRAIN_COVER)
AT_EVERY_TICK = (FLIGHT_CONTROL, FLIGHT_ODOM, FLIGHT_AIRFLOW)
JOURNALED = (
    FLIGHT_SETUP,
    FLIGHT_ODOM,
    FLIGHT_CONTROL,
    FLIGHT_POSE,
    FLIGHT_IMU,
    FLIGHT_AIRFLOW,
    FLIGHT_FIX,
    FLIGHT_STATUS,
    FLIGHT_PHASE,
    FLIGHT_EVENTS,
    FLIGHT_JOINTS,
    FLIGHT_MARKERS,
)
RECORDED = (
    *JOURNALED,
    ROBOT_DESCRIPTION,
    ATMOSPHERE_WEATHER,
    ATMOSPHERE_WIND,
    ATMOSPHERE_PRESSURE,
    ATMOSPHERE_TEMPERATURE,
    ATMOSPHERE_THERMALS,
    TERRAIN_MARKERS,
    TERRAIN_POINTS,
    TERRAIN_SITE,
    *GRIDS,
    TERRAIN_CLEARANCE,
    TERRAIN_NORMAL,
    LANDING_RESULT,
    DIAGNOSTICS,
)
"""A bag holds these, `control` and `rig/...`. Its writer adds /clock and /tf."""

REQUESTS = (ATMOSPHERE_WEATHER, TERRAIN_SITE, FLIGHT_PARAMETERS)
"""Anyone may publish these, to ask for other weather or another site."""
OURS_ALONE = frozenset(
    {*RECORDED, FLIGHT_BAR_FORCE, FLIGHT_JOURNAL, LANDING_CARDS} - {*REQUESTS, *GRIDS, DIAGNOSTICS}
)
"""On these, our nodes believe no other publisher. A grid is only ever used by its hash."""

RESET_SERVICE = "flight/reset"
PAUSE_SERVICE = "flight/pause"
CHECKPOINT_SERVICE = "flight/checkpoint"
RUN_SERVICE = "flight/run"
RECENTER_SERVICE = "rig/recenter"

GIVEN_MASS_PARAMETER = "given_mass_kg"
"""An internal parameter of flight_model: `pilot_mass_kg` before a wing limits it, or else 0."""


def of_device(device: str, kind: str) -> Topic:
    """What a device of the rig reads. A bar's axes are its own numbers, before calibration."""
    types = {
        "axes": _JOY,
        "pressure": ATMOSPHERE_PRESSURE.type_name,
        "temperature": ATMOSPHERE_TEMPERATURE.type_name,
        "vario": _VECTOR,
        "fix": FLIGHT_FIX.type_name,
    }
    return Topic(f"rig/{device}/{kind}", types[kind])


def full_name(topic: Topic, namespace: str) -> str:
    return topic.name if topic.name.startswith("/") else f"{namespace.rstrip('/')}/{topic.name}"
