"""A lesson as one web page. The way in is `page.write_page`."""
