export { fenced, prose } from '../model/text/markdown.js';
