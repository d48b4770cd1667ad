// What a search does not tell apart: case, accents, old letters, and forms of quotes and dashes.
"use strict";

const PLAIN_LETTERS = {
  ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ꝛ: "r", ς: "σ", ϲ: "σ", ى: "ي", ی: "ي",
  ک: "ك", ة: "ه", ٱ: "ا",
};
const PLAIN_FORMS = [
  // The accents of alphabets and the vowel points of Hebrew and Arabic, but not the vowels of
  // Indic scripts or Thai; the tatweel; and whatever is invisible.
  [/(?=\p{M})[\u0300-\u07ff\u0898-\u08ff\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe2f]|[\u0640\p{Cf}]/gu, ""],
  [/[‘’‚‛‹›ʼ′`׳]/g, "'"],
  [/[“”„‟«»״]/g, '"'],
  [/[\p{Pd}−]/gu, "-"],
  [new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g"), (letter) => PLAIN_LETTERS[letter]],
];
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]/u;

// Letter by letter, so that an offset in the result can be traced back.
const plain = (text) =>
  PLAIN_FORMS.reduce((so, [form, by]) => so.replace(form, by), text.normalize("NFKD").toLowerCase());

// For each offset in the plain text, where its letter starts and ends in this one.
function plainOffsets(text) {
  const letters = [];
  for (const { 0: letter, index } of text.matchAll(/\P{M}\p{M}*|\p{M}+/gu)) {
    for (let left = plain(letter).length; left; left--) letters.push([index, index + letter.length]);
  }
  return letters;
}

function phrasePattern(phrase) {
  const letters = [...plain(phrase).trim().replace(/\s+/g, " ")];
  // French sets a space before some punctuation, and sentences are joined by one in every script.
  const isLoose = (letter) => UNSPACED.test(letter) || /["!?;:。]/.test(letter);
  const parts = letters.map((letter, n) => {
    const loose = n && (isLoose(letter) || isLoose(letters[n - 1]));
    if (letter === " ") return "\\s+";
    const gap = loose && letters[n - 1] !== " " ? "\\s*" : "";
    return `${gap}\\u{${letter.codePointAt(0).toString(16)}}`;
  });
  return parts.length ? new RegExp(parts.join(""), "gu") : null;
}
