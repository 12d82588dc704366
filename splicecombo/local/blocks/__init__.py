"""The local features, one block a file; `registry` lists them."""
