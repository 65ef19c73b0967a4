"""The open lesson and its file: opening, saving, recovering and exporting."""
