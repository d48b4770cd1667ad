"""The review server: it saves an editor's decisions, and re-aligns the links around them."""
