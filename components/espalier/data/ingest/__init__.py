"""From the sheets that readers give to the two tables, with every repair and drop reported."""
