"""A class in the browser: `dialman serve`."""
