"""Finds the numbers in a text, whether in digits or in words."""

import regex

from reticent.text.views import words

_NUMBERS = (*range(2, 21), *range(30, 101, 10), 1000, 1_000_000)
# In the order of `_NUMBERS`; "x" holds the place of a number that takes several words.
# "One" is left out, being an article or a pronoun in each of these languages.
_NUMBER_WORDS = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million",
    "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn"
    " achtzehn neunzehn zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig hundert tausend"
    " millionen",
    "deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize x x x vingt trente"
    " quarante cinquante soixante septante huitante nonante cent mille millions",
    "dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete"
    " dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa cien mil"
    " millones",
)
NUMBER_WORDS = {
    word: str(value)
    for language in _NUMBER_WORDS
    for word, value in zip(words(language), _NUMBERS, strict=True)
    if word != "x"
}
"""The digits for each folded word, in English, German, French and Spanish."""
_THOUSANDS = regex.compile(r"(?<=\d)[ ,.'’](?=\d{3}(?!\d))")
_DIGITS = regex.compile(r"\d+")


def numbers(text: str) -> list[str]:
    """List a text's numbers as digits, in order and without separators of thousands."""
    said = words(_THOUSANDS.sub("", text))
    return [number for word in said for number in _DIGITS.findall(NUMBER_WORDS.get(word, word))]
