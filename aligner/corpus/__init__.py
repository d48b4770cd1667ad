"""Find the input: manifests, folders, and the gold and corrections beside them."""
