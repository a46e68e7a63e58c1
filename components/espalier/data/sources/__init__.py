"""The user's files, read-only: a folder, a zip or an S3 prefix."""
