"""The shipped notebook, run in a real JupyterLab."""

import secrets
import shutil
import sys

from playwright.sync_api import expect

from benchmarks import serving


def test_the_chapters_notebook_runs_and_its_lesson_is_live(browser, tmp_path):
    shutil.copy(serving.ROOT / "docs" / "chapter.ipynb", tmp_path)
    port, token = serving.free_port(), secrets.token_hex(8)
    command = [
        *(
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ),
        *(f"--ip={serving.LOOPBACK}", f"--port={port}", f"--IdentityProvider.token={token}"),
        # Otherwise it asks the internet for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    env = dict.fromkeys(folders, str(tmp_path / "home")) | {"PYTHONPATH": str(serving.ROOT)}
    with (
        serving.running(command, port, cwd=tmp_path, health="api", **env) as lab,
        browser.new_context(viewport={"width": 1280, "height": 2600}) as context,
    ):
        # Altair would fetch its scripts from the internet.
        context.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{lab.url}lab/tree/chapter.ipynb?token={token}")
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        expect(page.get_by_role("cell", name="[0.471, 0.836]")).to_be_visible()
        # The Bayes factor is (1 / 16.86) ÷ 0.03696.
        expect(page.locator(".jp-OutputArea-output", has_text="1.60")).to_be_visible()

        lesson = page.frame_locator(".jp-OutputArea iframe")
        expect(lesson.locator(".bv-numbers")).to_contain_text("[0.471, 0.836]")
        lesson.get_by_role("button", name="Back").click()
        expect(lesson.locator(".bv-player")).to_contain_text("After 19 of 20 flips")
        lesson.get_by_role("slider", name="α").press("End")
        expect(lesson.locator(".bv-numbers")).to_contain_text("0.9")
        expect(lesson.locator(".bv-chart svg path").first).to_be_attached()
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
