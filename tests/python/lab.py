"""JupyterLab in a real browser, which can reach nothing but this machine."""

import ast
import base64
import json
import os
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import nbformat
from network import Network, answers, free_port
from page import pixels_of
from selenium import webdriver
from selenium.webdriver.common.by import By
from viewer import need_program, start, until

_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}


class Lab:
    def __init__(self, add_cleanup, python=sys.executable, scale=1, size=(1280, 1000)):
        chromium, driver = need_program("chromium"), need_program("chromedriver")
        folder = tempfile.TemporaryDirectory()
        add_cleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self._token = uuid.uuid4().hex
        port = self._start_server(add_cleanup, python)
        self.network = Network(port, delay=0, bits=1e10)
        add_cleanup(self.network.close)

        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        for word in (
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--force-device-scale-factor={scale}",
            "--window-size={},{}".format(*size),
        ):
            options.add_argument(word)
        options.add_experimental_option("prefs", {"download.default_directory": folder.name})
        self.browser = webdriver.Chrome(options, webdriver.ChromeService(driver))
        add_cleanup(self.browser.quit)
        self.script = self.browser.execute_script

    def _start_server(self, add_cleanup, python):
        own = {
            name: str(self.folder / name)
            for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        }
        for name, settings in _SETTINGS.items():
            path = Path(own["JUPYTER_CONFIG_DIR"], "lab/user-settings", f"{name}.jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings))
        port = free_port()
        words = f"""--no-browser --allow-root --ip=127.0.0.1 --port={port} --expose-app-in-browser
            --IdentityProvider.token={self._token} --LabApp.extension_manager=readonly""".split()
        start(
            add_cleanup,
            python,
            "-m",
            "jupyterlab",
            *words,
            cwd=self.folder,
            env={**os.environ, **own},
            stderr=subprocess.DEVNULL,
        )
        until(lambda: answers(port))
        return port

    def open(self, *sources):
        """A new notebook of those cells, with a kernel."""
        self.name = f"{uuid.uuid4().hex[:8]}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in sources])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / self.name)
        self.reload()
        status = "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus"
        until(lambda: self.script(f"return {status}") == "idle")

    def reload(self):
        self.browser.get(f"http://127.0.0.1:{self.network.port}/lab?token={self._token}&reset")
        until(lambda: self.script("return !!window.jupyterapp"))
        self.wait_for("await jupyterapp.restored; jupyterapp.shell.collapseLeft()")
        self.command("docmanager:open", path=self.name)
        self.wait_for("await jupyterapp.shell.currentWidget.revealed")

    def select(self, index):
        self.script(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")

    def wait_for(self, statements):
        return self.script(
            f"return (async () => {{ {statements} }})()",
        )

    def command(self, name, **arguments):
        self.wait_for(f"await jupyterapp.commands.execute('{name}', {json.dumps(arguments)})")

    def run(self, index, waits=True):
        self.select(index)
        self.script("window.hasRun = false")
        self.script("jupyterapp.commands.execute('notebook:run-cell').then(() => hasRun = true)")
        if waits:
            self.wait_for_run()

    def wait_for_run(self):
        until(lambda: self.script("return hasRun"))
        if errors := self.all('[data-mime-type="application/vnd.jupyter.stderr"]'):
            raise AssertionError(errors[0].text)

    def evaluate(self, expression):
        """In the kernel, to a value that JSON can hold."""
        request = {
            "code": "",
            "silent": True,
            "user_expressions": {"it": f"__import__('json').dumps({expression})"},
        }
        answer = self.wait_for(
            "const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;"
            f"return (await kernel.requestExecute({json.dumps(request)}).done).content.user_expressions.it"
        )
        assert answer["status"] == "ok", answer
        return json.loads(ast.literal_eval(answer["data"]["text/plain"]))

    def saved(self):
        self.wait_for("await jupyterapp.shell.currentWidget.context.save()")
        return nbformat.read(self.folder / self.name, 4)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return until(lambda: [each for each in self.all(selector) if each.is_displayed()])[0]

    def control(self, key):
        return self.one(f'[data-key="{key}"]')

    def text(self, name):
        return self.script(f"return document.querySelector('.texelview-{name}')?.innerText ?? ''")

    def picture(self):
        """Once it is exact."""
        address = until(
            lambda: self.script(
                "return document.querySelector('[data-is-exact=true] .texelview-shown')?.toDataURL()"
            )
        )
        return pixels_of(base64.b64decode(address.partition(",")[2]))
