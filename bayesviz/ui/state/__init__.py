"""A visitor's session, and its copies in the address bar and the browser's storage."""
