"""Source files as syntax trees."""
