"""BERT's arithmetic on the processor, in int8 and without torch."""
