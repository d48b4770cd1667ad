"""Find each word's partners in its link."""
