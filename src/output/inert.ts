export { inertLine, inertLines } from '../model/text/inert.js';
