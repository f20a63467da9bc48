"""From texts with no labels to their topics, the ones to label first, and a report."""
