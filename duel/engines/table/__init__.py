"""Three to six players."""
