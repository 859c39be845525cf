"""Firefox and WebKit, through Selenium and the drivers that are installed."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import program

# With a driver's path Selenium has nothing to fetch. These make sure.
os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}

_GECKODRIVER = Path(__file__).parents[1] / ".venv-geckodriver/bin/geckodriver"  # From .ci/run.
_QUIET = {
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "toolkit.telemetry.enabled": False,
}
# WebKit's driver has no log to ask for, so the page keeps its own.
_WATCH = """<script>
globalThis.faults = [];
console.error = (...words) => faults.push(words.join(" "));
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
  addEventListener(type, (event) => faults.push(`${type}: ${event.message ?? event.reason}`), true);
</script>"""


@contextmanager
def _screen():
    line = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1100x24"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"  # It names a free display when it is ready.
        finally:
            server.terminate()


def _service(kind, path, stack, **environment):
    """A driver with a home of its own, which goes with the stack."""
    home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
    environment |= {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8"}
    return kind(path, env=environment)


def _firefox(stack):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in _QUIET.items():
        options.set_preference(name, value)
    path = program("geckodriver", _GECKODRIVER)
    return webdriver.Firefox(options, _service(webdriver.FirefoxService, path, stack))


def _webkit(stack):
    path = program("WebKitWebDriver")
    environment = {"DISPLAY": stack.enter_context(_screen()), "NO_AT_BRIDGE": "1"}
    environment |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # There is no graphics card.
    service = _service(webdriver.WebKitGTKService, path, stack, **environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


def _patiently(is_done):
    WebDriverWait(None, 20, 0.05).until(lambda _: is_done())


class Tab:
    """An open page. Elements are named by CSS selectors."""

    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.run(script, selector)

    def shows(self, selector, texts):
        """Asserts these texts, with patience, as a driver may answer before the page has."""
        with suppress(TimeoutException):
            _patiently(lambda: self.texts(selector) == texts)
        found = self.texts(selector)
        assert found == texts, f"{selector} shows {found}, not {texts}"

    def click(self, selector):
        self.find(selector).click()

    def fill(self, selector, text):
        field = self.find(selector)
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(text)

    def choose(self, menu, text):
        options = f"{menu} option"
        self.find(f"{options}:nth-child({self.texts(options).index(text) + 1})").click()

    def faults(self):
        return self.run("return faults")

    def reload(self):
        assert self.faults() == []
        with self.loading():
            self.driver.refresh()

    @contextmanager
    def loading(self):
        """Then waits for a new document, as WebKit's driver may return before it has loaded."""
        self.run("document.isOld = true")
        yield
        ready = "return !document.isOld && document.readyState === 'complete'"
        _patiently(lambda: self.run(ready))


# A group stays on one worker, so each browser starts once.
@pytest.fixture(
    scope="module",
    params=[
        pytest.param(start, id=name, marks=pytest.mark.xdist_group(name))
        for name, start in {"firefox": _firefox, "webkit": _webkit}.items()
    ],
)
def driver(request):
    with ExitStack() as stack, request.param(stack) as started:
        started.set_window_size(1280, 1000)
        yield started
        family = psutil.Process(started.service.process.pid).children(recursive=True)
    for process in family:  # A browser's helpers can outlive it.
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture
def browse(driver, tmp_path):
    """Opens a copy of a file. The test fails if a script does."""
    tab, copy, frame = Tab(driver), tmp_path / "watched.html", tmp_path / "frame.html"

    def open_page(path, width=None):
        copy.write_text(path.read_text("utf-8").replace("<title>", f"{_WATCH}<title>", 1), "utf-8")
        # No window gets as narrow as a phone, but a frame does.
        frame.write_text(f"<iframe src={copy.name} width={width} height=800></iframe>")
        with tab.loading():
            driver.get((frame if width else copy).as_uri())
        if width:
            driver.switch_to.frame(0)
        return tab

    yield open_page
    faults = tab.faults()
    driver.switch_to.default_content()
    assert faults == []
