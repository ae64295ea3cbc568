/** How many mentions in the content one keyword is worth. */
export const KEYWORD_WEIGHT = 4;

/** BM25's inverse document frequency, in the form that is never negative. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + Math.max(0, total - holders + 0.5) / (holders + 0.5));
}
