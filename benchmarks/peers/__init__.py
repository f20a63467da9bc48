"""wordmote beside fastText, an SVM, VADER, DistilBERT and gensim: one thread each, one run."""
