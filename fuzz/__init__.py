"""Make cases and keep a campaign running."""
