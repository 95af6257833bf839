"""The ways to host it: behind nginx, in a frame, from requirements.txt alone, and from a wheel."""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from bayesviz.scenario import Scenario
from benchmarks import network, serving
from benchmarks.browsing import CHART
from tests.browser.acting import click, link, shows, type_in, upload

FLIPS = {"name": "flips.csv", "mimeType": "text/csv", "buffer": b"flip\nH\nT\nH\n"}


@pytest.fixture
def behind_nginx(need, tmp_path):
    nginx = need(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    with ExitStack() as stack:
        guide = (serving.ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
        settings = dict(re.findall(r"^export (STREAMLIT_\w+)=(\S+)", guide, re.MULTILINE))
        copies = [stack.enter_context(serving.bayesviz(path="bayesviz/", **settings)) for _ in "ab"]
        port, site = serving.free_port(), (serving.ROOT / "docs" / "nginx.conf").read_text()
        site = site.replace(":8501", ":{a}").replace(":8502", ":{b}")
        site = site.replace("{a}", str(copies[0].port)).replace("{b}", str(copies[1].port))
        site = site.replace("listen 80", f"listen 127.0.0.1:{port}").replace(
            "/var/log/nginx", str(tmp_path)
        )
        frame = f"http://127.0.0.1:{port}/bayesviz/?example=chapter&embed=true"
        course = f"<iframe src={frame!r} width=1250 height=700></iframe>"
        site = site.replace(
            "    location /bayesviz/",
            f'location /course/ {{ default_type text/html; return 200 "{course}"; }}'
            " location /bayesviz/",
        )
        folders = "".join(
            f"{kind}_temp_path {tmp_path}/{kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        config = tmp_path / "nginx.conf"
        config.write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid;"
            f" events {{}} http {{ {folders}\n{site} }}"
        )
        front = stack.enter_context(
            serving.running([nginx, "-e", "stderr", "-c", str(config)], port, "bayesviz/")
        )
        yield f"{front.url}bayesviz/", dict(zip("ab", copies, strict=True))


def use_in_a_frame(page, course):
    """Upload a file, download the scenario, and give the link that Share shows."""
    page.goto(course)
    frame = page.frame_locator("iframe")
    frame.get_by_text("File", exact=True).click()
    frame.locator(".stSidebar input[type=file]").set_input_files(FLIPS)
    expect(frame.locator(".stMain")).to_contain_text("in 3 ")
    frame.get_by_role("button", name="Share", exact=True).click()
    with page.expect_download() as started:
        frame.get_by_role("button", name="Save as a scenario file").click()
    assert b'"uploaded"' in Path(started.value.path()).read_bytes()
    return frame.get_by_role("dialog").locator("code").inner_text()


def test_two_copies_behind_nginx_serve_frames_and_cover_for_each_other(
    visit, behind_nginx, tmp_path
):
    url, copies = behind_nginx
    tab = visit(f"{url}?example=placenta", permissions=[])
    received = "performance.getEntriesByType('resource').map(entry => entry.transferSize)"
    assert 0.5e6 < sum(tab.page.evaluate(received)) < 1.3e6
    type_in(tab, "α", "7")
    type_in(tab, "β", "2")
    click(tab, "File")
    upload(tab, FLIPS["buffer"])
    shows(tab, "in 3 ")
    shows(tab, "Beta(9, 3)")
    (copy,) = (c["value"] for c in tab.page.context.cookies() if c["name"] == "bayesviz_copy")
    # To a browser, localhost is another site than 127.0.0.1.
    for site in "127.0.0.1", "localhost":
        course = url.replace("127.0.0.1", site).replace("bayesviz/", "course/week-1")
        with tab.page.context.browser.new_context() as profile:
            assert use_in_a_frame(profile.new_page(), course).startswith(f"{url}?s=")

    copies[copy].stop()
    expect(tab.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    expect(tab.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(1)
    type_in(tab.settle(), "β", "5")
    shows(tab, "Beta(9, 6)")
    assert "?" not in (tmp_path / "bayesviz.log").read_text()


def test_the_command_sends_little_and_tells_a_browser_that_cannot_run_streamlit_why(browser):
    with serving.bayesviz() as server:
        assert network.megabytes(browser, server) < 1.5
        assert network.phone_megabytes(browser, server) < 1
        with browser.new_context() as profile:
            page = profile.new_page()
            page.add_init_script("delete window.DecompressionStream")
            page.route("**/static/js/index.*", lambda request: request.abort())
            page.goto(server.url)
            expect(page.get_by_text("This browser is too old")).to_be_visible()
        assert "Traceback" not in server.log.read_text()


def test_after_a_push_the_server_keeps_its_code_and_its_rooms_and_errors_stay_hidden(
    visit, tmp_path
):
    for name in "bayesviz", "pages", ".streamlit":
        shutil.copytree(serving.ROOT / name, tmp_path / name)
    app = Path(shutil.copy(serving.ROOT / "app.py", tmp_path))
    with (tmp_path / "pages" / "lectures.py").open("a", encoding="utf-8") as page:
        page.write("\ndef show():\n    1 / 0\n")
    like_community_cloud = {"STREAMLIT_CLIENT_SHOW_ERROR_DETAILS": "full"}
    with serving.streamlit(app, **like_community_cloud) as server:
        lecturer = visit(f"{server.url}room")
        click(lecturer, "Set up a room")
        click(lecturer, "Open the room")
        address = lecturer.page.locator(".bv-join a").get_attribute("href")
        # Lectures are documents, which a server reads anew when they change.
        for file in [app, *tmp_path.glob("pages/*.py"), *tmp_path.glob("bayesviz/**/*.*")]:
            if file.parent.name != "shipped":
                file.write_text("A newer version, which the old one can't use.")

        shows(visit(address), "Send my prior")
        tab = visit(server.url + link("evidence", "coal"))
        expect(tab.page.locator(f"{CHART}[data-drawn]").first).to_be_visible()
        click(tab, "Export")
        click(tab, "Python")
        expect(tab.page.get_by_role("dialog")).to_contain_text("scipy")
        tab.page.get_by_role("button", name="Make a handout").click()
        with tab.page.expect_download() as download:
            tab.page.get_by_role("button", name="Download the handout").click()
        assert b"A newer version" not in download.value.path().read_bytes()
        shows(tab.go(f"{server.url}lecture?lecture=chapter"), "Are you ill?")
        assert "Traceback" not in server.log.read_text()

        tab.go(f"{server.url}lectures")
        expect(tab.page.get_by_test_id("stException")).to_be_visible()
        expect(tab.page.locator(".stMain")).not_to_contain_text(re.compile("lectures.py|ZeroDiv"))


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


@pytest.fixture(scope="module")
def floors(tmp_path_factory):
    """A fresh environment with the oldest versions that requirements.txt allows."""
    folder, wanted = tmp_path_factory.mktemp("env"), serving.ROOT / "requirements.txt"
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, "--resolution=lowest-direct", "-r", wanted)
    return folder


@pytest.mark.install
def test_the_repository_runs_on_the_floors_of_requirements_txt_alone(visit, floors):
    port = serving.free_port()
    command = [floors / "bin" / "streamlit", "run", "app.py", f"--server.port={port}"]
    with serving.running(
        [*command, "--server.address=127.0.0.1", "--server.headless=true"], port
    ) as server:
        # This copy has never seen the link.
        own = Scenario.from_example("newcomb").with_prior(name="Mine")
        shows(visit(server.url + link("sensitivity", own)), "Mine: posterior median")


@pytest.mark.install
def test_the_installed_command_starts_it_on_localhost(visit, floors, tmp_path):
    uv("build", "--wheel", "--out-dir", tmp_path, serving.ROOT)
    uv("pip", "install", "--python", floors, *tmp_path.glob("*.whl"))
    port = serving.free_port()
    command = [floors / "bin" / "bayesviz", f"--server.port={port}", "--server.headless=true"]
    with serving.running(command, port, cwd=tmp_path) as server:
        listening = [
            c for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert {connection.laddr.ip for connection in listening} <= {"127.0.0.1", "::1"}
        tab = visit(f"{server.url}sequential?example=coal")
        shows(tab, "112 of 112")
        # The theme shows that the settings came along, with usage statistics off among them.
        expect(tab.page.locator("html")).to_have_css("font-size", "15px")
