"""Compare the words inside each link: their partners, their differences, the kinds of change."""
