"""What a course is built from: lectures, exercises, handouts and rooms."""
