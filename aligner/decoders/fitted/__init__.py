"""The default decoder. docs/method.md explains it; `decode.py` calls its steps in order."""
