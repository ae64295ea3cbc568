/** Unique across sessions and machines, and short enough for every provider's call ids. */
export function newId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
}
