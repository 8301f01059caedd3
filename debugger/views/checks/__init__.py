"""Problems, breakpoints, expectations and repros."""
