export { type ToolSearchOptions, toolSearch } from './search/extension.ts';
