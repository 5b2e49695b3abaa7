"""The Lessons page: one module a lesson, and the frame that they share."""
