//! Draws loops: a self-contained page, and Graphviz text.
