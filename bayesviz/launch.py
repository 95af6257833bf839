"""The `bayesviz` command."""

import os
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Timer
from typing import Any

import click


def main() -> None:
    """Start the dashboard on localhost. It takes the flags of `streamlit run`, which outrank that.

    `bayesviz handout` and `bayesviz questions` write a file instead.
    """
    if sys.argv[1:2] == ["questions"]:
        from bayesviz.course.homework.command import main as write_questions

        write_questions(sys.argv[2:])
        return
    if sys.argv[1:2] == ["handout"]:
        from bayesviz.course.handouts import command

        command.main(sys.argv[2:])
        return
    from bayesviz.lesson.pages import APP_FOLDER

    _serve(APP_FOLDER / "app.py", sys.argv[1:])


def _serve(app: Path, flags: list[str]) -> None:
    import streamlit as st
    from starlette.middleware import Middleware
    from streamlit.web.cli import main_run

    def lightened(inner: Any) -> Any:
        # Imported once Streamlit has read its settings.
        from bayesviz.ui.downloads import lighten

        return lighten(inner)

    @asynccontextmanager
    async def open_browser(_: object) -> AsyncIterator[None]:
        if not st.get_option("server.headless"):
            scheme = "https" if st.get_option("server.sslCertFile") else "http"
            host = st.get_option("server.address").replace("0.0.0.0", "localhost")
            port, base = st.get_option("server.port"), st.get_option("server.baseUrlPath")
            Timer(0.5, webbrowser.open, [f"{scheme}://{host}:{port}/{base.strip('/')}"]).start()
        yield

    @click.command(params=[flag for flag in main_run.params if isinstance(flag, click.Option)])
    def start(**given: object) -> None:
        """Start the bayesviz dashboard. It takes the flags of `streamlit run`."""
        settings = {k.replace("_", "."): v for k, v in given.items() if v not in (None, ())}
        # Streamlit reads the settings file that lies beside the script that was started.
        sys.argv = [str(app)]
        server = st.App(app, middleware=[Middleware(lightened)], lifespan=open_browser)
        with suppress(KeyboardInterrupt):
            server.run(config=settings)

    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "localhost")
    start(flags, prog_name="bayesviz")
