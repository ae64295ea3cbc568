import { isBinary } from '../disk/lines.ts';
import { withTimeLimit } from '../limits.ts';

const HTML = /^\s*(?:text\/html|application\/xhtml\+xml)/i;
const NOT_TEXT = /^\s*(?:image\/(?!svg)|audio\/|video\/|font\/|application\/(?:pdf|zip))/i;

/** A response body as text; `undefined` when it is not text. Only HTML is converted, and only if `extract` is set. */
export async function pageText(
  bytes: Buffer,
  contentType: string,
  url: URL,
  extract: boolean,
): Promise<string | undefined> {
  const { default: sniffEncoding } = await import('html-encoding-sniffer');
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: /charset="?([\w-]+)/i.exec(contentType)?.[1],
    defaultEncoding: 'UTF-8',
  });
  if (NOT_TEXT.test(contentType) || (isBinary(bytes) && !encoding.startsWith('UTF-16'))) return undefined;
  const text = new TextDecoder(encoding).decode(bytes);
  if (!extract || !HTML.test(contentType)) return text;
  const { convert } = await import('html-to-text');
  const pathRewrite = (link: string) => URL.parse(link, url.href)?.href ?? link;
  const keepingCase = (format: string) => (selector: string) => ({ selector, format, options: { uppercase: false } });
  return withTimeLimit('The page', () =>
    convert(text, {
      wordwrap: false,
      limits: { maxDepth: 200 },
      selectors: [
        { selector: 'a', options: { hideLinkHrefIfSameAsText: true, pathRewrite } },
        { selector: 'a[href^="#"]', format: 'inline' },
        // Not laid out as a grid, whose size the page would dictate.
        { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
        ...['th', 'td'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
        ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map(keepingCase('heading')),
        ...['img', 'svg', 'nav', 'template'].map((selector) => ({ selector, format: 'skip' })),
      ],
    }),
  );
}
