"""The data's groups: which is in view, and their sliders."""

import streamlit as st

from bayesviz.course.lectures.subject import GROUPS_PAGE
from bayesviz.lesson.data_sliders import group_sliders
from bayesviz.scenario.groups import Groups
from bayesviz.text.escaping import plain
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import bound, note
from bayesviz.ui.widgets.slider import scenario_sliders

TOGETHER = -1
# Up to here, every group's sliders fit in the sidebar at once.
FEW_GROUPS = 3


def group_in_view(session: Session) -> None:
    """The page of groups shows them all, so there the choice is only of whose sliders to show."""
    scenario, comparing = session.scenario, session.page == GROUPS_PAGE
    groups = scenario.groups
    if not groups or len(groups) < 2:
        return
    if comparing and (session.document.source != "summary" or len(groups) <= FEW_GROUPS):
        return
    whole = "None" if comparing else f"All {len(groups)} together"
    bound(
        st.selectbox,
        "Group to change" if comparing else "Group",
        "group",
        TOGETHER if scenario.group is None else scenario.group,
        lambda at: session.edit(lambda now: now.with_group(None if at == TOGETHER else at)),
        options=range(TOGETHER, len(groups)),
        format_func=lambda at: whole if at == TOGETHER else f"“{groups.names[at]}”",
        help="Every page but Groups is about one group, or about all of them as one data set.",
    )


def summaries_of_groups(session: Session, groups: Groups) -> None:
    scenario, is_few = session.scenario, len(groups) <= FEW_GROUPS

    if is_few and (scenario.group is None or session.page == GROUPS_PAGE):
        shown = list(range(len(groups)))
    elif scenario.group is None:
        note("Choose a group to change its numbers, or Paste to edit them all.")
        return
    else:
        shown = [scenario.group]
    for group in shown:
        if len(shown) > 1:
            st.caption(f"**{plain(groups.names[group])}**")
        scenario_sliders(group_sliders(scenario, groups, group))
