"""What a user can set, the recipe that decides a result, and loading them."""
