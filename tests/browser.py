#!/usr/bin/env python3
"""Usage: browser.py PAGE STEP...

Opens a page in headless Chromium and takes the steps in order. Fails if the page logs an error,
throws, opens a dialog or asks the network for anything.

    eval=SCRIPT      prints the script's value
    click=SELECTOR   clicks the middle of an element
    hover=SELECTOR   moves the pointer there
    drag=SELECTOR    drags across the third quarter of its width
    size=WIDTHxHEIGHT
    shot=FILE        saves a PNG of the window
"""

import base64
import fcntl
import json
import os
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe --hide-scrollbars""".split()


class Browser:
    def __init__(self, profile: str) -> None:
        their_input, our_output = os.pipe()
        our_input, their_output = os.pipe()

        def place_pipes() -> None:
            moved = [
                fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in (their_input, their_output)
            ]
            os.dup2(moved[0], 3)
            os.dup2(moved[1], 4)

        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            ["chromium", *FLAGS, *sandbox, f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=place_pipes,
            close_fds=False,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(their_input)
        os.close(their_output)
        self.output, self.input = open(our_output, "wb"), our_input
        self.unread = b""
        self.serial = 0
        self.session: dict[str, str] = {}
        self.faults: list[Any] = []
        self.loaded = False

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            more = os.read(self.input, 1 << 20)
            if not more:
                sys.exit("Chromium ended")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        self.loaded |= method == "Page.loadEventFired"
        if method == "Page.javascriptDialogOpening":
            sys.exit(f"the page opened a dialog: {message}")
        if method in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.faults.append(message)
        if method == "Network.requestWillBeSent":
            request = message["params"]
            if request["type"] != "Document" and not request["request"]["url"].startswith("data:"):
                self.faults.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.serial += 1
        request = {"id": self.serial, "method": method, "params": params, **self.session}
        self.output.write(json.dumps(request).encode() + b"\0")
        self.output.flush()
        while (reply := self.receive()).get("id") != self.serial:
            pass
        if "error" in reply or "exceptionDetails" in reply["result"]:
            sys.exit(f"{method} failed: {reply}")
        return reply["result"]

    def open(self, page: str) -> None:
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.take("size=1280x900")
        self.loaded = False
        self.call("Page.navigate", url=pathlib.Path(page).resolve().as_uri())
        while not self.loaded:
            self.receive()

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        return reply["result"].get("value")

    def point(self, selector: str, *moves: tuple[str, float]) -> None:
        box = self.evaluate(
            f"{{const element = document.querySelector({json.dumps(selector)});"
            "element.scrollIntoView({block: 'center'}); element.getBoundingClientRect().toJSON()}"
        )
        for kind, across in moves:
            self.call(
                "Input.dispatchMouseEvent",
                type=f"mouse{kind}",
                x=box["x"] + across * box["width"],
                y=box["y"] + box["height"] / 2,
                button="left",
                clickCount=1,
            )

    def take(self, step: str) -> None:
        action, argument = step.split("=", 1)
        if action == "eval":
            value = self.evaluate(argument)
            print(value if isinstance(value, str) else json.dumps(value))
        elif action == "click":
            self.point(argument, ("Pressed", 0.5), ("Released", 0.5))
        elif action == "hover":
            self.point(argument, ("Moved", 0.5))
        elif action == "drag":
            self.point(argument, ("Pressed", 0.5), ("Moved", 0.75), ("Released", 0.75))
        elif action == "size":
            width, height = map(int, argument.split("x"))
            self.call(
                "Emulation.setDeviceMetricsOverride",
                width=width,
                height=height,
                deviceScaleFactor=1,
                mobile=False,
            )
        elif action == "shot":
            picture = self.call("Page.captureScreenshot")["data"]
            pathlib.Path(argument).write_bytes(base64.b64decode(picture))
        else:
            sys.exit(f"unknown step: {step}")


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            browser.open(sys.argv[1])
            for step in sys.argv[2:]:
                browser.take(step)
            browser.evaluate("new Promise(requestAnimationFrame)")
        finally:
            browser.process.terminate()
            browser.process.wait()
    if browser.faults:
        sys.exit(json.dumps(browser.faults, indent=1))


if __name__ == "__main__":
    main()
