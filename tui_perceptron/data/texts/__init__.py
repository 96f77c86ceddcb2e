"""Folders and archives of texts, and TF-IDF."""
