"""The screens of lectures, exercises, handouts and rooms."""
