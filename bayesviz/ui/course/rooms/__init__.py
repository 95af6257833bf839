"""The room's pages: the lecturer's, and a student's. Rooms themselves are in `course.rooms`."""
