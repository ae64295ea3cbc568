import { headOf, tailOf } from '@reins/core';
import { stemmer } from 'stemmer';

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[\p{L}\p{M}\p{N}]`;
const RUNS = new RegExp(`([${LETTER}&&[${UNSPACED}]]+)|[${LETTER}--[${UNSPACED}]]+`, 'gv');
const LATIN_ACCENTS = /(?<=[a-z])\p{M}+/gu;
const CONTRACTIONS = /(?<=[a-z])(?:['’](?:s|d|m|re|ve|ll)|n['’]t)\b/g;
const HAN_WORD = /^\p{sc=Han}+$/u;
const LONGEST_TERM = 64;
const MOST_QUERY_TERMS = 32;
const QUERY_END_LENGTH = 1000;

// Words that would make any two sentences overlap.
const STOP_WORDS = new Set(
  `a about also am an and any are as at be been but by can could did do does for from had has have he her here him his
  how i if in into is it its just me my no not of on or our please she should so some than that the their them then there
  these they this those to us was we were what when where which who why will with would you your
  的 了 是 在 和 与 我 你 他 她 它 吗 呢 吧 啊 这 那 有 就 都 也 把 被 请 个 我的 你的 我们 你们 他们 这个 那个 一个 一下 什么 怎么 哪个 哪里
  可以 是什么 の は が を に で と も です ます`.split(/\s+/),
);

let segmenter: Intl.Segmenter | undefined;

/**
 * The dictionary cuts the same Chinese word differently from one sentence to the next, so each pair of neighbouring
 * characters is a term too.
 */
function segment(run: string): string[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  const terms: string[] = [];
  let previous = '';
  for (const { segment: word } of segmenter.segment(run)) {
    const isWanted = !STOP_WORDS.has(word);
    if (isWanted) terms.push(word);
    if (!isWanted || !HAN_WORD.test(word)) {
      previous = '';
      continue;
    }
    for (const character of word) {
      if (previous && previous + character !== word) terms.push(previous + character);
      previous = character;
    }
  }
  return terms;
}

function wordsOf(text: string): string[] {
  const folded = text.normalize('NFKD').toLowerCase().replace(LATIN_ACCENTS, '').normalize('NFC');
  return [...folded.replace(CONTRACTIONS, '').matchAll(RUNS)].flatMap(([run, unspaced]) => {
    if (unspaced) return segment(run);
    return STOP_WORDS.has(run) ? [] : [stemmer(headOf(run, LONGEST_TERM))];
  });
}

/**
 * The terms that find a text. Many Chinese words are one character, so each character is among them. Stores keep
 * these, so a change here makes older records harder to find.
 */
export function termsOf(text: string): string[] {
  const words = wordsOf(text);
  const characters = new Set(words.filter((word) => HAN_WORD.test(word)).join(''));
  for (const word of words) characters.delete(word);
  return [...words, ...characters];
}

/** A long message is mostly something pasted, with the question at one of its ends. */
export function queryTermsOf(text: string): string[] {
  const isLong = text.length > 2 * QUERY_END_LENGTH;
  const ends = isLong ? `${headOf(text, QUERY_END_LENGTH)} ${tailOf(text, QUERY_END_LENGTH)}` : text;
  const terms = wordsOf(ends);
  const half = MOST_QUERY_TERMS / 2;
  const [first, last] = [[...new Set(terms)], [...new Set(terms.toReversed())]];
  return first.length <= MOST_QUERY_TERMS ? first : [...new Set([...first.slice(0, half), ...last.slice(0, half)])];
}
