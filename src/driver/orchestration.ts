export { runUnits } from './scheduler.js';
