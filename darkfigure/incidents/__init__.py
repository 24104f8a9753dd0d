"""From mentions to scenes, and from scenes to incidents."""
