"""Each use of Streamlit's insides by the dashboard, with its reason.

Check these before raising the version of Streamlit in requirements.txt.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from streamlit import config, runtime
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState, get_script_run_ctx

# Streamlit's own methods.
_clear_queue = AppSession._clear_queue
_handle_event = AppSession._handle_scriptrunner_event_on_event_loop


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
    """See that the browser gets all of a run that has ended, however soon the next one begins.

    Our pages ask for a fragment's run while they are still being drawn. On a busy server,
    Streamlit then loses part of the earlier run, in the two ways above.
    """
    for method in _keep_unsent, _hear_out:
        setattr(AppSession, method.__name__, method)


def one_run_at_a_time() -> None:
    """Community Cloud overrules config.toml, and would let two runs change one session at once."""
    if config.get_option("runner.fastReruns"):
        config.set_option("runner.fastReruns", False)


def this_run() -> object:
    """Something to keep results by for one run. Nothing public tells one run from the next."""
    return get_script_run_ctx()


def this_server() -> object:
    """Something to keep results by for one server. Each test has a server of its own."""
    return runtime.get_instance()


def drop_upload(file_id: str) -> None:
    """Free a file that has been read. Streamlit would keep it until the session ends."""
    context: Any = get_script_run_ctx()
    if context:
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


@dataclass(frozen=True)
class PageFragment:
    """A fragment of one visitor's page, which the server can rerun when a room changes.

    In the public API only a browser starts a run, and a class that polled would fill a core.
    """

    server: Any
    session: str
    id: str

    @classmethod
    def running(cls) -> "PageFragment | None":
        """The fragment that is running. Nothing public gives its id, or its session's."""
        context, fragment = get_script_run_ctx(), ThreadState.get().fragment_id
        if context is None or fragment is None:
            return None
        return cls(runtime.get_instance(), context.session_id, fragment)

    def _app_session(self) -> Any:
        # Only the private session manager finds a session by its id.
        info = self.server._session_mgr.get_active_session_info(self.session)
        return info and info.session

    @property
    def connected(self) -> bool:
        """Whether its visitor is still there. Streamlit announces no session's end."""
        return self.server.is_active_session(self.session)

    @property
    def busy(self) -> bool:
        """Whether the visitor has a run under way, which only the session's runner tells."""
        session = self._app_session()
        return bool(session and session._scriptrunner)

    def on_server_loop(self, call: Callable[[], None]) -> None:
        """A session may be touched only from the server's event loop, which is private."""
        self.server._get_async_objs().eventloop.call_soon_threadsafe(call)

    def rerun(self) -> bool:
        """Ask for a run as its browser would. False if the fragment has left the page."""
        session = self._app_session()
        if not (session and session.has_fragment(self.id)):
            return False
        # The browser's last request gives the page and the address. Its clicks mustn't repeat.
        state = ClientState()
        state.CopyFrom(session._client_state)
        state.ClearField("widget_states")
        state.fragment_id, state.is_auto_rerun = self.id, True
        session.request_rerun(state)
        return True
