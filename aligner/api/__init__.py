"""The functions behind `import aligner` and the commands."""
