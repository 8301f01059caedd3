"""Places nested boxes and labelled arrows: first in columns, then down the page, then across it."""
