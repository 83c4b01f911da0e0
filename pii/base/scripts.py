"""These are the ranges of letters that need special handling, for use inside `[...]`."""

KANA = "\u3040-\u30ff"
HAN = "\u3400-\u9fff"
HANGUL = "\uac00-\ud7af"
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar and Khmer
EAST_ASIAN = f"\u3040-\u9fff{HANGUL}"  # kana, Han and Hangul, with the signs between them
UNSPACED = f"{SOUTHEAST_ASIAN}{KANA}{HAN}\uf900-\ufaff"  # written without spaces between words
