"""The second SVM, which rescores each site from its place in the chain."""
