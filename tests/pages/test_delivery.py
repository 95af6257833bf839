"""What a browser is sent when a fragment's run follows a page's before anything has gone out."""

import asyncio
from unittest.mock import MagicMock

import pytest
from streamlit import config
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.script_data import ScriptData
from streamlit.runtime.scriptrunner.script_cache import ScriptCache

import bayesviz.ui  # noqa: F401

PAGE = """
import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState
from bayesviz.ui.streamlit_internals import one_run_at_a_time

one_run_at_a_time()

@st.fragment
def middle():
    st.session_state["fragment"] = ThreadState.get().fragment_id
    st.text("middle")

st.text("first")
middle()
st.text("last")
"""


@pytest.mark.parametrize("server_keeps_up", [True, False])
def test_the_whole_page_is_sent_before_the_fragment(tmp_path, monkeypatch, server_keeps_up):
    # As Community Cloud has it.
    config.set_option("runner.fastReruns", True)
    monkeypatch.setattr(Runtime, "_instance", MagicMock())
    (script := tmp_path / "page.py").write_text(PAGE)

    async def sent():
        files = MemoryUploadedFileManager("/upload")
        session = AppSession(ScriptData(str(script)), files, ScriptCache(), None, {})
        session.request_rerun(None)
        session._scriptrunner._script_thread.join()
        if server_keeps_up:
            await asyncio.sleep(0)
        session.request_rerun(ClientState(fragment_id=session.session_state["fragment"]))
        session._scriptrunner._script_thread.join()
        await asyncio.sleep(0)
        assert session._scriptrunner is None
        return session.flush_browser_queue()

    told = [
        "end" if message.HasField("script_finished") else message.delta.new_element.text.body
        for message in asyncio.run(sent())
    ]
    assert list(filter(None, told)) == ["first", "middle", "last", "end", "middle", "end"]
