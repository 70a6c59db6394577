"""Take from finished findings each edit that could do harm, and say why."""
