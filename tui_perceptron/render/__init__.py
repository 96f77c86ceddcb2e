"""Runs as cells, words, documents and pictures. No Textual."""
