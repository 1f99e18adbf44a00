"""Five simulated hours in strong weather: the cost of a tick and the memory, hour by hour.

Exits with status 1 if either grows. Run it as `python bench/endurance.py`.
"""

import resource
import sys
import time

from hg_sim import ControlInput, Simulation, load_scenario

HOURS = 5
TICKS_PER_HOUR = 3600 * 120
YARDSTICK_EVERY = 12_000
MAX_GROWTH = 1.2


def yardstick_s() -> float:
    """A fixed piece of work, so that the machine's own changes of pace cancel out."""
    start_s = time.process_time()
    sum(number * 0.5 for number in range(200_000))
    return time.process_time() - start_s


def fly_an_hour(simulation: Simulation) -> float:
    """Returns its cost in yardsticks. The glider is lifted back up whenever it gets low."""
    straight_on = ControlInput(weight_shift=True)
    flying_s = measuring_s = 0.0
    for _ in range(TICKS_PER_HOUR // YARDSTICK_EVERY):
        simulation.model.state.altitude_m = 1800.0
        start_s = time.process_time()
        for _ in range(YARDSTICK_EVERY):
            simulation.step(straight_on)
        flying_s += time.process_time() - start_s
        measuring_s += yardstick_s()
    return flying_s / measuring_s


def main() -> int:
    simulation = Simulation(load_scenario(wing="sport", weather="strong", air_start=1200))
    hours = []
    for hour in range(1, HOURS + 1):
        cost = fly_an_hour(simulation)
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        hours.append((cost, peak_mb))
        print(f"hour {hour}: {cost / hours[0][0]:.2f} of the first hour's time, {peak_mb:.0f} MB")
    steady = all(last < MAX_GROWTH * first for first, last in zip(hours[0], hours[-1], strict=True))
    return 0 if steady and simulation.phase == "flying" else 1


if __name__ == "__main__":
    sys.exit(main())
