import time

PATIENCE_S = 60.0


def wait_for(condition, what="the condition"):
    """Returns the condition's first true value. One that is costly is asked less often."""
    give_up_s = time.monotonic() + PATIENCE_S
    while True:
        began_s = time.thread_time()
        if value := condition():
            return value
        assert time.monotonic() < give_up_s, f"gave up waiting for {what}"
        time.sleep(min(0.01 + 20 * (time.thread_time() - began_s), 0.2))
