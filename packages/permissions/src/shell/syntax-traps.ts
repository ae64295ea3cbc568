import type { SyntaxNode, Word } from 'unbash';

export const LIVE_SUBSCRIPT = 'it has a command in a subscript';
const DIALECT = 'Bash and plain POSIX shells read it differently';

/** Bash runs the substitution in `a[$(…)]` when it evaluates that text as a number, however it was quoted. */
export function hasLiveSubscript(text: string): boolean {
  const bracket = text.indexOf('[');
  return bracket >= 0 && /\$\(|`/.test(text.slice(bracket));
}

const amongValues = (words: readonly Word[] = []) =>
  words.some(({ value }) => hasLiveSubscript(value)) && LIVE_SUBSCRIPT;

/** Why a piece of syntax can run a command that its tree does not show, if it can. */
export function trapIn(node: SyntaxNode): string | false {
  if ('script' in node && !node.script) return 'it is nested too deeply';
  switch (node.type) {
    case 'Transform':
      return node.operand.text === 'P' && 'it expands a variable as a prompt';
    case 'TestBinary':
      return amongValues([node.left, node.right]);
    case 'TestUnary':
    case 'Default':
      return amongValues([node.operand]);
    case 'For':
      return amongValues(node.wordlist);
    case 'Word':
      // The parser leaves a word such as `a[ ]$(b)` in one piece.
      return !node.parts && /\$\(|`/.test(node.text.replace(/\\./gs, '')) && LIVE_SUBSCRIPT;
    // To dash, `\'` ends a string, `;` ends a command even inside brackets, and `a &>file b` runs `b`.
    case 'AnsiCQuoted':
      return node.text.includes("\\'") && DIALECT;
    case 'ArithmeticExpansion':
      return node.text.startsWith('$[') && DIALECT;
    case 'Assignment':
      return /[\s;&|]/.test(node.index?.text ?? '') && DIALECT;
    case 'Command': {
      const both = node.redirects.find(({ operator }) => operator.startsWith('&>'));
      const runsOn = both !== undefined && node.args.some(({ pos }) => pos > both.pos);
      return (runsOn || /^\w+\[/.test(node.name?.text ?? '')) && DIALECT;
    }
    default:
      return false;
  }
}
