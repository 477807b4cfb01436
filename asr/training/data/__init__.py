"""From a prepared corpus to batches: features, alignments and examples."""
