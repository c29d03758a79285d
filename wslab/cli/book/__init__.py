"""`wslab export`: the notebooks and the manual as a book of web pages, which needs no network."""
