"""The data of a page: its schema, counts, slider, rows and sentences. `render` assembles them."""
