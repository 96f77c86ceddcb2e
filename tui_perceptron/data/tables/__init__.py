"""Table files of any format, as columns, and the role of each column."""
