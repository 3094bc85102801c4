"""Step 6: two classifiers behind one interface."""
