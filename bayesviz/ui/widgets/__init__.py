"""The controls that the sidebar and the pages share."""
