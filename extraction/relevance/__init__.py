"""What an article is about: a linear SVM for each topic, after Kjersten and McNamee (TREC KBA 2012)."""
