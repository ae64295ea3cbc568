import { headOf, ReinsError, redact } from '@reins/core';
import { MEMORY_SCOPES, MEMORY_TYPES, type MemoryRecord, type MemoryScope, type MemoryType } from './store.ts';
import { termsOf } from './terms.ts';

/** Something to remember. */
export interface MemoryInput {
  /** Its name, which is turned into snake case. Saving to the same scope and key replaces the record. */
  key: string;
  /** The text to remember, of up to 4,000 characters. */
  value: string;
  /** A title of one line. Default: the key as it was given. */
  title?: string;
  /** Words to find it by. */
  tags?: readonly string[];
  /**
   * Whose memory it goes to. Default: `user` for a `user_` key or the tags `user`, `preference`, `profile` and
   * `personal`, and otherwise `project`.
   */
  scope?: MemoryScope;
  /** The kind of record. Default: a tag that names a type, or else `note`. */
  type?: MemoryType;
  /** The untrusted tools whose text the value may hold. A conversation that is shown the record gets their mark. */
  untrusted?: readonly string[];
}

const LIMITS = { key: 80, title: 120, value: 4000, tags: 20, tag: 40 };
const USER_TAGS = ['user', 'preference', 'profile', 'personal'];

const SECRET_NAME = '(?:password|passwd|passphrase|secret|(?:api|access|secret)[ _-]?(?:key|token)|密码|密钥|口令)';
const SECRET_KEY = new RegExp(`(?:${SECRET_NAME}|_token)$`, 'i');
const SECRET_SHAPE = '(?=[!-~]{0,64}[\\d!@#%^&*])[!-~]{6,}';
const BARE_SECRET = /^[!-~]{6,}$/;
const SECRET_IN_PROSE = new RegExp(`${SECRET_NAME}\\s{0,4}(?:\\bis\\b|是|为|[:：])[\\s:：]{0,4}${SECRET_SHAPE}`, 'i');

export function normalizeKey(key: string): string {
  return key
    .normalize('NFKC')
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, '_')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

function refuse(message: string): never {
  throw new ReinsError('invalid_memory', message);
}

function checkLength(subject: string, text: string, limit: number): void {
  if (!text) refuse(`The ${subject} is empty.`);
  if (text.length > limit) refuse(`The ${subject} has ${text.length} characters, and the limit is ${limit}.`);
}

function checkChoice(subject: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) refuse(`The ${subject} must be one of ${choices.join(', ')}.`);
}

function holdsCredential(key: string, value: string, labels: readonly string[]): boolean {
  if (SECRET_KEY.test(key) && BARE_SECRET.test(value)) return true;
  return [value, ...labels].some((text) => redact(text) !== text || SECRET_IN_PROSE.test(text));
}

/** The record for an input, with its defaults. One that breaks a guard is a `ReinsError`, `invalid_memory`. */
export function draftRecord(input: MemoryInput, now: number): MemoryRecord {
  const key = normalizeKey(input.key);
  // Neither a lone surrogate nor NUL survives every database.
  const content = input.value.toWellFormed().replaceAll('\0', '').trim();
  const title = oneLine(input.title ?? headOf(input.key.trim(), LIMITS.title)).toWellFormed();
  const tags = [...new Set(input.tags?.map(normalizeKey).filter(Boolean))];
  if (!key) refuse('The key needs at least one letter or digit.');
  checkLength('key', key, LIMITS.key);
  checkLength('title', title, LIMITS.title);
  checkLength('value', content, LIMITS.value);
  if (tags.length > LIMITS.tags) refuse(`There are ${tags.length} tags, and the limit is ${LIMITS.tags}.`);
  for (const tag of tags) checkLength('tag', tag, LIMITS.tag);
  if (holdsCredential(key, content, [input.key, title, ...(input.tags ?? [])])) {
    refuse('This looks like a credential, and memory holds none. Save where the secret is kept instead.');
  }

  const isAboutUser = key.startsWith('user_') || tags.some((tag) => USER_TAGS.includes(tag));
  const scope = input.scope ?? (isAboutUser ? 'user' : 'project');
  const type = input.type ?? MEMORY_TYPES.find((name) => tags.includes(name)) ?? 'note';
  checkChoice('scope', scope, MEMORY_SCOPES);
  checkChoice('type', type, MEMORY_TYPES);
  const keywords = [...new Set(termsOf([key, title, ...tags].join(' ')))];
  const id = crypto.randomUUID();
  const record = {
    id,
    scope,
    type,
    keyNormalized: key,
    title,
    content,
    tags,
    keywords,
    createdAt: now,
    updatedAt: now,
  };
  return input.untrusted?.length ? { ...record, untrusted: [...new Set(input.untrusted)] } : record;
}
