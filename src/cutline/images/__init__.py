"""The images of the listed rows: the `images` argument, and the thumbnails that a page shows."""
