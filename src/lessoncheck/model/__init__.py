"""The records that every part shares. They import nothing above them."""
