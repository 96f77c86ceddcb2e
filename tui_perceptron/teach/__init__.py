"""Marking tables, quizzes and exercises."""
