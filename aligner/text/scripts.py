"""Scripts that put no space between words, as the insides of a character class."""

# Chinese and Japanese, with their punctuation.
IDEOGRAPHIC = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff60\U00020000-\U0003ffff"
# With Thai, Lao, Myanmar and Khmer.
UNSPACED = IDEOGRAPHIC + "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
