"""Reading someone's own table, marking it, and finding out why it differs. Start at check.py."""
