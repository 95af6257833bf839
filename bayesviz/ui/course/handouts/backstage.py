"""Running a page for nobody: in a session of its own, with what it draws kept and not sent."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.fragment import MemoryFragmentStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.pages_manager import PagesManager
from streamlit.runtime.scriptrunner import ScriptRunContext, add_script_run_ctx
from streamlit.runtime.state import SafeSessionState, SessionState

from bayesviz.ui import menu
from bayesviz.ui.live.stage import stage

T = TypeVar("T")
_MAIN_AREA = 0


@dataclass(frozen=True)
class Shown:
    """One thing on a page: some of its own words, or the key of a part that the browser draws."""

    markdown: str = ""
    # The class that it has in a handout.
    look: str = ""
    part: str = ""


def apart(work: Callable[[], T]) -> T:
    """Streamlit knows a visitor by their thread, so work in another can't reach their session."""
    with ThreadPoolExecutor(1) as worker:
        return worker.submit(work).result()


def run(app: str, draw: Callable[[], object]) -> list[Shown]:
    """Draw in a new session, which stays this thread's. Call it only within `apart`."""
    elements: dict[tuple[int, ...], Element] = {}

    def keep(message: ForwardMsg) -> None:
        if message.delta.HasField("new_element") and message.metadata.delta_path[0] == _MAIN_AREA:
            elements[tuple(message.metadata.delta_path)] = message.delta.new_element

    context = ScriptRunContext(
        session_id="handout",
        _enqueue=keep,
        query_string="",
        session_state=SafeSessionState(SessionState(), lambda: None),
        uploaded_file_mgr=MemoryUploadedFileManager(""),
        main_script_path=app,
        user_info={},
        fragment_storage=MemoryFragmentStorage(),
        pages_manager=PagesManager(app),
    )
    add_script_run_ctx(ctx=context)
    context.reset()
    menu.navigate()
    draw()
    return [shown for _, element in sorted(elements.items()) if (shown := _shown(element))]


def _shown(element: Element) -> Shown | None:
    """Controls are left out."""
    match element.WhichOneof("type"):
        case "markdown":
            small = element.markdown.element_type == element.markdown.CAPTION
            return Shown(element.markdown.body, "bv-note" if small else "")
        case "alert":
            return Shown(element.alert.body, "bv-message")
        case "bidi_component":
            keys = (key for key in stage().parts if element.bidi_component.id.endswith(key))
            return next((Shown(part=key) for key in keys), None)
    return None
