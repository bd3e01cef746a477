"""A classifier as the user describes it, and the space of options that is searched for it."""
