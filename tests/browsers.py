"""Headless Chromium and Firefox, under Selenium. A test module imports `browser` and `visit`.

A browser that is missing skips its tests, or fails them if DUEL_REQUIRE_BROWSER is set.
"""

import os
import shutil
from functools import cache
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

PHONE, DESKTOP = (320, 640), (1280, 800)
AXE = Path(__file__).parents[1] / ".venv/node_modules/axe-core/axe.min.js"  # .ci/run installs it


def missing(what):
    (pytest.fail if "DUEL_REQUIRE_BROWSER" in os.environ else pytest.skip)(f"there is no {what}")


def program(*names):
    """The path of a program. Given one, Selenium downloads nothing."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        missing(f"{names[0]} on PATH")
    return found


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser", "google-chrome", "chrome")
    options.enable_bidi = True
    for flag in ("--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage"):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium has no sandbox for root
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.enable_bidi = True
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Page:
    """What a person does to a page, and sees on it. Elements are named by CSS selectors."""

    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script
        self.trouble = []  # whatever a page logs or throws
        driver.script.add_console_message_handler(lambda entry: self.trouble.append(entry.text))
        driver.script.add_javascript_error_handler(lambda entry: self.trouble.append(entry.text))

    def resize(self, size):
        """A window cannot be as narrow as a phone, but its viewport can."""
        viewport = dict(zip(("width", "height"), size, strict=True))
        self.driver.browsing_context.set_viewport(self.driver.current_window_handle, viewport)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        """The first such element, once there is one."""
        wait = WebDriverWait(self.driver, 30, poll_frequency=0.02)
        return wait.until(lambda _: self.all(selector), f"nothing matches {selector}")[0]

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return [" ".join(text.split()) for text in self.run(script, selector)]

    def text(self, selector):
        return self.texts(selector)[0]

    def wait_for_text(self, selector, words):
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(
            lambda _: any(words in text for text in self.texts(selector)),
            f"{selector} never says {words}",
        )

    def tap(self, selector):
        target = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", target)
        touch = ActionBuilder(self.driver, mouse=PointerInput("touch", "finger"), duration=0)
        touch.pointer_action.move_to(target).pointer_down().pointer_up()
        touch.perform()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def retype(self, selector, *keys):
        self.run("arguments[0].focus(); arguments[0].select()", self.find(selector))
        self.press(*keys)

    def shows(self, selector):
        return any(each.is_displayed() for each in self.all(selector))

    def barriers(self):
        """What axe-core finds in the way of people with disabilities: rule → elements."""
        if not AXE.exists():
            missing(AXE)
        if not self.run("return Boolean(window.axe)"):
            self.run(AXE.read_text("utf-8"))
        found = self.driver.execute_async_script(
            "axe.run({ resultTypes: ['violations'] }).then((all) => arguments[0](all.violations))"
        )
        return {each["id"]: [node["html"] for node in each["nodes"]][:3] for each in found}

    def fits(self):
        """Whether the page needs no scrolling sideways."""
        return self.run("const e = document.documentElement; return e.scrollWidth <= e.clientWidth")

    def in_sight(self, selector):
        """Whether all of an element is on the screen, with nothing over it."""
        return self.run(
            """const target = document.querySelector(arguments[0]);
            const { left, right, top, bottom } = target.getBoundingClientRect();
            const [x, y] = [(left + right) / 2, (top + bottom) / 2];
            return [[left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]].every(
              (point) => target.contains(document.elementFromPoint(...point)));""",
            selector,
        )


@cache
def _started(start, config):
    """Each module imports a fixture of its own, so it is this that lets them share a browser."""
    driver = start()
    config.add_cleanup(driver.quit)
    return Page(driver)


@pytest.fixture(params=[chromium, firefox])
def browser(request):
    return _started(request.param, request.config)


@pytest.fixture
def visit(browser):
    """Opens an address, and checks afterwards that no page logged or threw anything."""

    def opened(address, size=PHONE):
        browser.resize(size)
        browser.driver.get(address)
        return browser

    browser.trouble.clear()
    yield opened
    browser.run("sessionStorage.clear()")
    browser.driver.get("about:blank")  # which cancels any work that the page had asked for
    assert not browser.trouble
