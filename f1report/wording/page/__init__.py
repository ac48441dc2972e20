"""The sentences and chart titles of the page, in a module for each section."""
