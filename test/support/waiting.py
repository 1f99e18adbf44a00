import time

PATIENCE_S = 60.0


def wait_for(condition, what="the condition"):
    """Returns the condition's first true value."""
    give_up_s = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < give_up_s, f"gave up waiting for {what}"
        time.sleep(0.005)
    return value
