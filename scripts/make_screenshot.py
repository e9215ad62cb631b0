"""Take the README's picture of the app. It needs the `test` extra, Chromium and its driver."""

import io
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.by import By

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "app.png"
WIDTH, HEIGHT = 1200, 720
COLOURS = 128  # a palette keeps the file small


def program(name: str) -> str:
    """The path of a program. Given one, Selenium downloads nothing."""
    return shutil.which(name) or sys.exit(f"There is no {name} on PATH.")


def screenshot(address: str) -> bytes:
    """The first screen as a PNG, once its game is solved."""
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in ("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--hide-scrollbars"):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium has no sandbox for root
    metrics = {"width": WIDTH, "height": HEIGHT, "pixelRatio": 1, "touch": False, "mobile": False}
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": metrics})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as browser:
        browser.implicitly_wait(120)
        browser.get(address)
        browser.find_element(By.CSS_SELECTOR, "#now[data-stage=solved]")
        return browser.get_screenshot_as_png()


def main() -> None:
    command = [sys.executable, "-m", "duel", "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        try:
            taken = screenshot(server.stdout.readline().strip())
        finally:
            server.send_signal(signal.SIGINT)
    Image.open(io.BytesIO(taken)).convert("RGB").quantize(COLOURS).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
