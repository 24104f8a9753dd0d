"""Buildings, parks and other places that go by a name."""
