"""The methods of Liu (2016): its word features, sampling, CRF, XGBoost and self-training."""
