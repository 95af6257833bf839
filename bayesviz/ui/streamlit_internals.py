"""Sees that the browser gets all of a run that has ended, however soon the next one begins.

Our pages ask for a fragment's run while they are still being drawn. On a busy server, Streamlit
then loses part of the earlier run, in two ways.
"""

from functools import wraps
from inspect import unwrap
from typing import Any

from streamlit import config
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent

# Streamlit's own methods, also once this module has been loaded anew.
_clear_queue = unwrap(AppSession._clear_queue)
_handle_event = unwrap(AppSession._handle_scriptrunner_event_on_event_loop)


@wraps(_clear_queue)
def _keep_unsent(session: AppSession, fragments: list[str] | None = None) -> None:
    """A fragment would be cut from an unsent page, and then drawn over what took its place."""
    _clear_queue(session, fragments and [])


@wraps(_handle_event)
def _hear_out(session: AppSession, runner: Any, event: ScriptRunnerEvent, *details: Any) -> None:
    """A new runner would silence one that has just stopped, whose page would end early."""
    # Without fast reruns no two overlap, so only a shutdown can come after the successor's events.
    if event is not ScriptRunnerEvent.SHUTDOWN and not config.get_option("runner.fastReruns"):
        runner = session._scriptrunner
    _handle_event(session, runner, event, *details)


def mend() -> None:
    for method in _keep_unsent, _hear_out:
        setattr(AppSession, method.__name__, method)
