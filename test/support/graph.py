"""The real node graph in processes of its own, and a plain rclpy node that probes it."""

import contextlib
import ipaddress
import itertools
import json
import os
import signal
import subprocess
import threading
from collections import defaultdict
from pathlib import Path

import psutil
import rclpy
from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters, SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Joy
from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger

from hg_common import topics
from hg_common.messages import tick_of
from hg_common.reports import reports_of
from hg_common.ros.node import message_class
from hg_sim.launcher.plan import NodePlan
from hg_sim.recording.bags.reader import Bag
from support.commands import HGSIM
from support.waiting import PATIENCE_S, wait_for

_numbers = itertools.count()


class Probe:
    def __init__(self, namespace):
        self.namespace = namespace
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("probe", namespace=namespace, context=self._context)
        self.control = self.node.create_publisher(Joy, "control", 10_000)
        self.held = {}
        """Source to the keywords of `send`; each is sent 50 times a second."""
        self._heard = defaultdict(list)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closing = threading.Event()
        self._unwanted = []
        # With a timer in place of the second thread, the executor would wake 50 times a second.
        self._threads = [threading.Thread(target=work) for work in (self._spin, self._send_held)]
        for thread in self._threads:
            thread.start()

    def close(self):
        self._closing.set()
        self._executor.wake()
        for thread in self._threads:
            thread.join()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def heard(self, topic):
        """All of a topic's messages since it was first asked for."""
        if topic not in self._heard:
            durability = (
                DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE
            )
            qos = QoSProfile(depth=10_000, durability=durability)
            kind = message_class(topic.type_name)
            self.node.create_subscription(kind, topic.name, self._heard[topic].append, qos)
        return self._heard[topic]

    def forget(self, topic):
        """Stop listening, to spare the processor."""
        name = self.node.resolve_topic_name(topic.name)
        self._destroy(*(each for each in self.node.subscriptions if each.topic_name == name))
        del self._heard[topic]

    @contextlib.contextmanager
    def publishing(self, topic):
        qos = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        publisher = self.node.create_publisher(String, topic.name, qos)
        yield lambda text: publisher.publish(String(data=text))
        self._destroy(publisher)

    def next(self, topic, condition=lambda _: True):
        """The first message from now on that meets the condition."""
        heard = self.heard(topic)
        start = len(heard)
        return wait_for(lambda: next(filter(condition, heard[start:]), None), topic.name)

    def latest(self, topic, condition=lambda _: True):
        heard = self.heard(topic)
        wait_for(lambda: heard and condition(heard[-1]), topic.name)
        return heard[-1]

    def status(self, condition=lambda _: True):
        return _status(self.next(topics.FLIGHT_STATUS, lambda each: condition(_status(each))))

    def fly_on(self, seconds):
        """Wait for so much simulated time, and return the status."""
        until_s = self.status()["time_s"] + seconds
        return self.status(lambda now: now["time_s"] >= until_s)

    def setup(self, condition=lambda _: True):
        text = self.latest(topics.FLIGHT_SETUP, lambda each: condition(json.loads(each.data)))
        return json.loads(text.data)

    def health(self, name, condition=lambda _: True):
        def found(message):
            named = (
                each for each in reports_of(message) if each.name == f"{self.namespace}/{name}"
            )
            return next(filter(condition, named), None)

        return found(self.next(topics.DIAGNOSTICS, found))

    def send(self, source, axes=(), buttons=()):
        joy = Joy(axes=[float(axis) for axis in axes], buttons=list(buttons))
        joy.header.frame_id = source
        self.control.publish(joy)

    def call(self, service, data=None):
        if data is None:
            return self._call(Trigger, service, Trigger.Request())
        return self._call(SetBool, service, SetBool.Request(data=data))

    def set(self, node, name, value):
        request = SetParameters.Request(
            parameters=[Parameter(name, value=value).to_parameter_msg()]
        )
        return self._call(SetParameters, f"{node}/set_parameters", request).results[0]

    def get(self, node, name):
        answer = self._call(
            GetParameters, f"{node}/get_parameters", GetParameters.Request(names=[name])
        )
        return parameter_value_to_python(answer.values[0])

    def parameters(self, node):
        """Its own, without ROS's and the internal ones."""
        listing = self._call(ListParameters, f"{node}/list_parameters", ListParameters.Request())
        request = DescribeParameters.Request(names=listing.result.names)
        described = self._call(DescribeParameters, f"{node}/describe_parameters", request)
        return [
            each.name
            for each in described.descriptors
            if each.dynamic_typing and not each.description.startswith("Internal")
        ]

    def _call(self, kind, name, request):
        client = next((each for each in self.node.clients if each.srv_name == name), None)
        client = client or self.node.create_client(kind, name)
        assert client.wait_for_service(PATIENCE_S), name
        future = client.call_async(request)
        wait_for(future.done, name)
        return future.result()

    def _send_held(self):
        while not self._closing.wait(0.02):
            for source, message in list(self.held.items()):
                self.send(source, **message)

    def _destroy(self, *entities):
        self._unwanted += entities
        self._executor.wake()
        wait_for(lambda: not self._unwanted)

    def _spin(self):
        while not self._closing.is_set():
            self._executor.spin_once(0.2)
            while self._unwanted:  # here, so that none is destroyed while it is served
                entity = self._unwanted.pop()
                assert self.node.destroy_subscription(entity) or self.node.destroy_publisher(entity)


def _status(message):
    def typed(text):
        try:
            return json.loads(text)
        except ValueError:
            return text

    return {key: typed(value) for key, value in reports_of(message)[0].values.items()}


class Flight:
    """`hgsim fly`, by default recording to `folder`/bag. It has a cockpit if it is given a port."""

    def __init__(self, folder, *options, port=None, command="fly", shell=(), own_session=False):
        self.url = f"http://127.0.0.1:{port}"
        self.namespace = f"/test_{os.getpid()}_{next(_numbers)}"
        self.bag = folder / "bag"
        self._log = folder / "output.txt"
        cockpit = ["--port", str(port)] if port else ["--headless"]
        record = ["--record", self.bag] if command == "fly" and "--no-record" not in options else []
        words = [*shell, *HGSIM, command, *cockpit, "--namespace", self.namespace, *record]
        environment = os.environ.copy()
        environment.pop("FASTDDS_DEFAULT_PROFILES_FILE", None)  # it has to find that by itself
        environment.setdefault("XDG_DATA_HOME", str(folder / "data_home"))  # not the user's logbook
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*words, *map(str, options)],
                stdout=log,
                stderr=log,
                env=environment,
                # Linux heeds the other tests' niceness only within one session.
                **({"start_new_session": True} if own_session else {"process_group": 0}),
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def output(self):
        return self._log.read_text()

    def nodes(self):
        """Name to process id. The namespace on their command lines marks them as ours."""
        found = {}
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                words = path.read_text().split("\0")
                if f"__ns:={self.namespace}" in words and "hg_sim.nodes" in words:
                    found[words[words.index("hg_sim.nodes") + 1]] = int(path.parent.name)
        return found

    def recorded_ticks(self, topic=topics.FLIGHT_ODOM):
        return [tick_of(entry.message) for entry in Bag(self.bag).read(topic)]

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.wait()

    def wait(self):
        status = self.process.wait(PATIENCE_S)
        assert "Traceback" not in self.output, self.output
        return status


def listening_addresses(pid):
    """Those that a process and its children have bound a socket to."""
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    sockets = set()
    for descriptor in (path for each in family for path in Path(f"/proc/{each.pid}/fd").iterdir()):
        with contextlib.suppress(OSError):  # it has just been closed
            sockets.add(descriptor.readlink().name)
    rows = [
        line.split()
        for table in ("udp", "udp6", "tcp", "tcp6")
        for line in Path(f"/proc/{pid}/net/{table}").read_text().splitlines()[1:]
    ]
    packed = (row[1].partition(":")[0] for row in rows if f"socket:[{row[9]}]" in sockets)
    return {str(ipaddress.ip_address(bytes.fromhex(each)[::-1])) for each in packed}


def setups_in(bag):
    return [json.loads(text.data) for _, text in Bag(bag).read(topics.FLIGHT_SETUP)]


MOMENTS = {
    "first_node": lambda flight: flight.nodes(),
    "all_nodes": lambda flight: "recorder" in flight.nodes(),
    "bag_opened": lambda flight: flight.bag.exists(),
    "flying": lambda flight: "km/h" in flight.output,
}
"""Whether a flight that is starting has got so far."""


@contextlib.contextmanager
def flying(folder, *options, **keywords):
    with (
        Flight(folder, *options, **keywords) as flight,
        contextlib.closing(Probe(flight.namespace)) as probe,
    ):
        yield flight, probe


def node_running(name, namespace, shell=(), **parameters):
    """One node, started by itself."""
    node = NodePlan(name, {key: str(value) for key, value in parameters.items()})
    arguments = ["--ros-args", "-r", f"__ns:={namespace}", *node.ros_arguments]
    return until_ctrl_c(*shell, *node.command, *arguments)


@contextlib.contextmanager
def until_ctrl_c(*command):
    with subprocess.Popen(command) as process:
        try:
            yield
        finally:
            process.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(PATIENCE_S)
            process.kill()
    assert process.returncode == 0
