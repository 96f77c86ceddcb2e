"""The step table: its columns, and the formats that it is exported in."""
