"""A class of students: its roster, its results, and the page that its teacher projects."""
