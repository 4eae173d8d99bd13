"""What a campaign on a patch has shown, for a reviewer: as text, Markdown, SARIF and lit tests."""
