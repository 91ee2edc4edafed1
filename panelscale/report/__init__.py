"""The factor report: its tables as CSV, and one page that works offline."""
