"""What models have answered, kept on a disk or on S3."""
