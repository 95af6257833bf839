"""The ways to host it: behind nginx, from requirements.txt alone, and from a wheel."""

import shutil
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks import serving
from tests.browser.acting import box, choose, click, shows, type_in, upload


@pytest.fixture
def behind_nginx(need, tmp_path):
    nginx = need(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    with ExitStack() as stack:
        copies = [
            stack.enter_context(
                serving.streamlit(path="bayesviz/", STREAMLIT_SERVER_COOKIE_SECRET="shared")
            )
            for _ in "ab"
        ]
        port, site = serving.free_port(), (serving.ROOT / "docs" / "nginx.conf").read_text()
        site = site.replace(":8501", ":{a}").replace(":8502", ":{b}")
        site = site.replace("{a}", str(copies[0].port)).replace("{b}", str(copies[1].port))
        site = site.replace("listen 80", f"listen 127.0.0.1:{port}").replace(
            "/var/log/nginx", str(tmp_path)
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


def test_two_copies_behind_nginx_take_uploads_and_cover_for_each_other(
    visit, behind_nginx, tmp_path
):
    url, copies = behind_nginx
    tab = visit(f"{url}evidence?example=placenta")
    type_in(tab, "α", "7")
    click(tab, "Test a point null, or one side")
    (copy,) = (c["value"] for c in tab.page.context.cookies() if c["name"] == "bayesviz_copy")
    other = visit(url)
    choose(other, "Data", "From a file")
    upload(other, b"flip\nH\nT\nH\n")
    shows(other, "After 2 successes in 3 trials")

    copies[copy].stop()
    expect(tab.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    expect(tab.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(1)
    type_in(tab.settle(), "Null value", "0.45")
    shows(tab, "θ < 0.45")
    type_in(tab, "y, successes", "440")
    shows(tab, "observed: 440")
    expect(box(tab, "α")).to_have_value("7")
    choose(tab, "Data", "From a file")
    upload(tab, b"flip\nH\nT\nH\n")
    shows(tab, "observed: 2")
    assert "?" not in (tmp_path / "bayesviz.log").read_text()


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


@pytest.mark.install
def test_the_repository_runs_on_the_floors_of_requirements_txt_alone(visit, tmp_path):
    uv("venv", "--python", sys.executable, tmp_path)
    uv(
        "pip",
        "install",
        "--python",
        tmp_path,
        "--resolution=lowest-direct",
        "-r",
        serving.ROOT / "requirements.txt",
    )
    port = serving.free_port()
    command = [tmp_path / "bin" / "streamlit", "run", "app.py", f"--server.port={port}"]
    with serving.running(
        [*command, "--server.address=127.0.0.1", "--server.headless=true"], port
    ) as server:
        shows(visit(f"{server.url}sensitivity?example=newcomb"), "66 observations")


@pytest.mark.install
def test_the_installed_command_starts_it_on_localhost(visit, tmp_path):
    uv("build", "--wheel", "--out-dir", tmp_path, serving.ROOT)
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", *tmp_path.glob("*.whl"))
    port = serving.free_port()
    command = [
        tmp_path / "env" / "bin" / "bayesviz",
        f"--server.port={port}",
        "--server.headless=true",
    ]
    with serving.running(command, port, cwd=tmp_path) as server:
        listening = [
            c for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert {connection.laddr.ip for connection in listening} <= {"127.0.0.1", "::1"}
        tab = visit(f"{server.url}sequential?example=coal")
        shows(tab, "After 112 of 112")
        # The theme shows that the settings came along, with usage statistics off among them.
        expect(tab.page.locator("html")).to_have_css("font-size", "15px")
