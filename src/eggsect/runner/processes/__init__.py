"""Starting, finding and ending a trial's processes."""
