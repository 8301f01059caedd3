"""Problems, expectations and breakpoints."""
