"""Files in and out: tables, texts, problem files and models."""
