"""The system's Chromium, drawing in software and talking to nothing but this machine."""

import asyncio
import contextlib
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from support.programs import need
from support.waiting import PATIENCE_S

_PROGRAM = "chromium-headless-shell"  # the same engine, without the cost of a window's own pages
_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",  # all but WebGL is far cheaper without the imitated card
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_PREFERENCES = "hg_sim.cockpit.1"
# In software a frame takes both cores for a long while, so the pilot's page draws when it is told.
_DRAW_ON_DEMAND = """
if (location.pathname === "/") {
    const waiting = [];
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.drawFrame = () => waiting.splice(0).forEach((callback) => callback());
}"""

_IWER = Path(__file__).parents[2] / "node_modules" / "iwer" / "build" / "iwer.min.js"
# It catches what a frame throws and only logs that, so the log is made an error of the page again.
_WEAR_HEADSET = """
window.headset = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true, visibilityMask: null });
headset.installRuntime({ forceInstall: true });
console.error = (error) => reportError(error);"""


def run_coroutine(coroutine):
    """In a thread of its own, since Playwright has this thread's event loop."""
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, coroutine).result()


def emulated_headset():
    """A script for `opened`. It gives the page a WebXR headset, which `window.headset` moves."""
    need("npm", _IWER)
    return f"{_IWER.read_text()}\n;{_WEAR_HEADSET}"


@contextlib.contextmanager
def chromium():
    need(_PROGRAM)
    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which(_PROGRAM), args=_FLAGS)
        yield browser
        browser.close()


@contextlib.contextmanager
def opened(browser, url, size=(480, 320), script=";", *, touch=False, **preferences):
    """A page in a profile of its own. It fails on a script's error or a request that leaves."""
    context = browser.new_context(viewport={"width": size[0], "height": size[1]}, has_touch=touch)
    context.set_default_timeout(1000 * PATIENCE_S)
    stored = json.dumps(json.dumps({"fineScenery": False} | preferences))
    for each in (f"localStorage['{_PREFERENCES}'] ??= {stored}", _DRAW_ON_DEMAND, script):
        context.add_init_script(each)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda line: "THREE." in line.text and faults.append(line.text))
    page.on("request", lambda each: "//127.0.0.1:" in each.url or faults.append(each.url))
    try:
        page.goto(url)
        yield page
    finally:
        context.close()
        assert not faults, faults


def on_stage(page, function, argument=None):
    """Have the pilot's page draw a frame, then call a JavaScript function with its stage."""
    return page.evaluate(
        f"""async (argument) => {{
            const {{ stage }} = await import("/_web/pilot.js");
            const giveUpMs = performance.now() + {1000 * PATIENCE_S};
            while (drawFrame(), !stage.renderer.info.render.calls) {{
                if (performance.now() > giveUpMs) throw new Error("the page has no world to draw");
                await new Promise((resolve) => setTimeout(resolve, 20));
            }}
            return ({function})(stage, argument);
        }}""",
        argument,
    )
