"""wordmote beside fastText, VADER, DistilBERT and gensim, one thread each, in one run."""
