/** A URL's host as a client would dial it: lower case, punycode, plain IP notation, no closing dot. */
export function hostOf(url: unknown): string | undefined {
  if (typeof url !== 'string') return undefined;
  const host = URL.parse(url)?.hostname || URL.parse(`https://${url}`)?.hostname;
  return host ? host.toLowerCase().replace(/\.$/, '') : undefined;
}

/** `undefined` for what is more than a host, such as a URL, a port or a wildcard. */
export function normalizeHostEntry(entry: string): string | undefined {
  const dot = entry.startsWith('.') ? '.' : '';
  const name = entry.slice(dot.length);
  if (/[\s/\\*@?#]/.test(name)) return undefined;
  const host = hostOf(`https://${name.includes(':') && !name.startsWith('[') ? `[${name}]` : name}`);
  return host && host !== 'https' ? dot + host : undefined;
}

export function isListed(host: string, entries: readonly string[]): boolean {
  return entries.some((entry) => (entry.startsWith('.') ? `.${host}`.endsWith(entry) : host === entry));
}
