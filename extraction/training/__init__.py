"""Reading corpora, deriving labels and fitting the default models. Nothing here is needed to predict."""
