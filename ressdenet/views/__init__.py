"""A prediction as words, pixels, figures and sheets. The page and the command line share them."""
