"""`python -m benchmarks.network`: a first visit over a lecture hall's Wi-Fi."""

from statistics import median

from playwright.sync_api import Browser

from benchmarks import frames, serving
from benchmarks.browsing import Tab
from benchmarks.serving import Line, Server

PLAIN = serving.ROOT / "benchmarks" / "plain" / "plain_page.py"
BITS_A_SECOND, ROUND_TRIP = 9e6, 0.15
VISITS = 3


def megabytes(browser: Browser, server: Server, path: str = "", shown: str = frames.DRAWN) -> float:
    """All that a new visitor receives, the websocket included, until the page is at rest."""
    line = Line(round_trip=0)
    with serving.relayed(server, line) as url:
        tab = Tab.open(browser, url + path)
        tab.page.locator(shown).first.wait_for()
        tab.page.wait_for_load_state("networkidle")
        tab.close()
    return line.bytes_received / 1e6


def phone_megabytes(browser: Browser, server: Server) -> float:
    """The same for a student who scans a room's QR code."""
    lecturer = Tab.open(browser, f"{server.url}room")
    for label in "Set up a room", "Open the room":
        lecturer.page.get_by_role("button", name=label).click()
    link = lecturer.page.locator(".bv-join a").get_attribute("href") or ""
    received = megabytes(browser, server, link.removeprefix(server.url), ".bv-touched")
    lecturer.close()
    return received


def seconds_to_a_chart(browser: Browser, server: Server) -> float:
    with serving.relayed(server, Line(ROUND_TRIP, BITS_A_SECOND)) as url:
        return frames.opening_times(browser, [url])[0]


def main() -> None:
    with (
        serving.bayesviz() as command,
        serving.streamlit() as run,
        serving.streamlit(PLAIN) as plain,
        serving.chromium() as browser,
    ):
        servers = {"`bayesviz`": command, "`streamlit run app.py`": run, "The plain page": plain}
        sizes = {name: megabytes(browser, server) for name, server in servers.items()}
        # In turns, so that a change in the machine's speed touches all alike.
        times: dict[str, list[float]] = {name: [] for name in servers}
        for _ in range(VISITS):
            for name, server in servers.items():
                times[name].append(seconds_to_a_chart(browser, server))
        print("| Served by | First visit | A room's phone | First chart |\n|---|---|---|---|")
        for name, server in servers.items():
            phone = "" if server is plain else f"{phone_megabytes(browser, server):.2f} MB"
            print(f"| {name} | {sizes[name]:.2f} MB | {phone} | {median(times[name]):.1f} s |")


if __name__ == "__main__":
    main()
